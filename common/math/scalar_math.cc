#include "common/math/scalar_math.h"

#include <sleef.h>

namespace tileray {

// Sin, Cos and Acos are in trigonometry.cc.
double Tan(double x) { return Sleef_cinz_tand1_u10purec(x); }
double Asin(double x) { return Sleef_cinz_asind1_u10purec(x); }
double Atan(double x) { return Sleef_cinz_atand1_u10purec(x); }
double Sinh(double x) { return Sleef_cinz_sinhd1_u10purec(x); }
double Cosh(double x) { return Sleef_cinz_coshd1_u10purec(x); }
double Tanh(double x) { return Sleef_cinz_tanhd1_u10purec(x); }
double Asinh(double x) { return Sleef_cinz_asinhd1_u10purec(x); }
double Acosh(double x) { return Sleef_cinz_acoshd1_u10purec(x); }
double Atanh(double x) { return Sleef_cinz_atanhd1_u10purec(x); }
double Exp(double x) { return Sleef_cinz_expd1_u10purec(x); }
double Log(double x) { return Sleef_cinz_logd1_u10purec(x); }
double Log10(double x) { return Sleef_cinz_log10d1_u10purec(x); }
double Atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
double Pow(double x, double y) { return Sleef_cinz_powd1_u10purec(x, y); }

}  // namespace tileray
