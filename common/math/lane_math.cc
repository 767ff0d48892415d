#include "common/math/lane_math.h"

#include <sleef.h>

#include <array>

// Sleef's "cinz" functions agree across instruction sets.
#if defined(__AVX512F__)
#define F64(name, error) Sleef_cinz_##name##d8_##error##avx512fnofma
#define F32(name, error) Sleef_cinz_##name##f16_##error##avx512fnofma
#elif defined(__AVX2__)
#define F64(name, error) Sleef_cinz_##name##d4_##error##avx
#define F32(name, error) Sleef_cinz_##name##f8_##error##avx
#elif defined(__x86_64__)
#define F64(name, error) Sleef_cinz_##name##d2_##error##sse4
#define F32(name, error) Sleef_cinz_##name##f4_##error##sse4
#else
#define F64(name, error) Sleef_cinz_##name##d2_##error##advsimdnofma
#define F32(name, error) Sleef_cinz_##name##f4_##error##advsimdnofma
#endif

namespace tileray {
namespace {

// Applies a function of registers to each register of the lanes.
template <typename Result, typename Register, typename... More, typename T,
          typename... Others>
Lanes<T> Apply(Result (*function)(Register, More...), const Lanes<T>& first,
               const Others&... others) {
  using Registers = std::array<Register, sizeof(first) / sizeof(Register)>;
  Registers results;
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = function(std::bit_cast<Registers>(first)[i],
                          std::bit_cast<Registers>(others)[i]...);
  }
  return std::bit_cast<Lanes<T>>(results);
}

}  // namespace

Double Sin(const Double& x) { return Apply(F64(sin, u35), x); }
Double Cos(const Double& x) { return Apply(F64(cos, u35), x); }
Double Tan(const Double& x) { return Apply(F64(tan, u35), x); }
Double Asin(const Double& x) { return Apply(F64(asin, u35), x); }
Double Acos(const Double& x) { return Apply(F64(acos, u35), x); }
Double Atan(const Double& x) { return Apply(F64(atan, u35), x); }
Double Sinh(const Double& x) { return Apply(F64(sinh, u10), x); }
Double Cosh(const Double& x) { return Apply(F64(cosh, u10), x); }
Double Tanh(const Double& x) { return Apply(F64(tanh, u10), x); }
Double Asinh(const Double& x) { return Apply(F64(asinh, u10), x); }
Double Acosh(const Double& x) { return Apply(F64(acosh, u10), x); }
Double Atanh(const Double& x) { return Apply(F64(atanh, u10), x); }
Double Exp(const Double& x) { return Apply(F64(exp, u10), x); }
Double Log(const Double& x) { return Apply(F64(log, u35), x); }
Double Log10(const Double& x) { return Apply(F64(log10, u10), x); }
Float Sin(const Float& x) { return Apply(F32(sin, u35), x); }
Float Cos(const Float& x) { return Apply(F32(cos, u35), x); }
Float Acos(const Float& x) { return Apply(F32(acos, u35), x); }
Float Atan(const Float& x) { return Apply(F32(atan, u35), x); }

Double Atan2(const Double& y, const Double& x) {
  return Apply(F64(atan2, u35), y, x);
}
Double Pow(const Double& x, const Double& y) {
  return Apply(F64(pow, u10), x, y);
}
Double Fmod(const Double& x, const Double& y) {
  return Apply(F64(fmod, ), x, y);
}

}  // namespace tileray
