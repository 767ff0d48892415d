#include "coordinator/language/functions/internal_functions.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace tileray {
namespace {

enum class Form {
  kPlain,
  // The first argument scales E, which is then kept within 10 of zero.
  kSurface,
  // The same for a curve in x and y. The last three arguments say whether it
  // is revolved, how far from the axis, and turned by how many degrees.
  kCurve,
  kCurveWithinB,
};
using enum Form;

struct Formula {
  int number;
  int arguments;  // After x, y and z: a, b, c...
  Form form;
  const char* steps;
};

// clang-format off
constexpr Formula kFormulas[] = {
    {0, 5, kCurveWithinB, "E=pow(abs(x),3)-x*x+y*y;"},
    {1, 5, kCurveWithinB, "E=3*x*x*y-2*pow(x,4)-y*y*pow(1-y,2);"},
    {2, 5, kCurveWithinB, "E=2*x*x*y+(x-1)*y*y-x*x*D;"},
    {3, 5, kCurveWithinB, "E=pow(y,3)-3*x*x*y-D*D;"},
    {4, 2, kSurface, "E=y*y*(b*b-H)-pow(H+2*b*y-b*b,2);"},
    {5, 2, kSurface, "E=b*H*y-Q*Q;"},
    {6, 5, kPlain, "E=-b*pow(max(0,1-c*c*(pow(x+a/2,2)+W)),2)"
                   "-d*pow(max(0,1-e*e*(pow(x-a/2,2)+W)),2);"},
    {7, 4, kPlain, "E=d-c*(exp(-b*Q)+exp(-b*(pow(x-a,2)+W)));"},
    {8, 2, kSurface, "k=1-z; s=z*z; E=b*(64*pow(k*z,3)-48*k*k*s*(3*D+2*s)"
        "+12*k*z*(27*D*D-24*s*D+36*sqrt(2)*y*z*(y*y-3*x*x)+4*s*s)"
        "+(9*D-2*s)*(4*s*s-81*D*D-72*s*D+108*sqrt(2)*x*z*(x*x-3*y*y)));"},
    {9, 1, kPlain, "k=sqrt(pow(sqrt(pow(x+a/4,2)+z*z)-0.75*a,2)+y*y);"
        "E=-max(a/2-sqrt(pow(x-a/2,2)+W),min(z,a/2*cos(atan2(z,x)/2)-k));"},
    {10, 4, kPlain, "E=d-c*max(U,V,X);"},
    {11, 1, kSurface, "E=x*x*(z*z)-y;"},
    {12, 1, kSurface, "E=pow(y,3)+z-pow(x,3);"},
    {13, 1, kSurface, "E=x*x*(1+z*z)-pow(x,4)-z*z*(z*z-2*z+2)"
                      "+y*y*(1+2*z-2*x*x-W);"},
    {14, 1, kSurface, "E=pow(y,4)-H*H+0.36*x*x-0.25*y*y;"},
    {15, 6, kCurve, "E=y*y*(y*y-c*c)-x*x*(x*x-b*b);"},
    {16, 6, kSurface, "k=2*d*x+2*e*y-f*f;"
        "E=-(c*c-e*e-pow(d+b,2))*(c*c-e*e-pow(d-b,2))*Q*Q"
        "-2*f*f*Q*((b*b+c*c-d*d-e*e)*k-4*c*c*e*y)-pow(f,4)*(k*k+4*b*b*y*y);"},
    {17, 3, kPlain, "E=sqrt(a*a*(x*x)+b*b*(y*y)+c*c*(z*z));"},
    {18, 1, kSurface, "m=(y*y-x*x)/(4*select(abs(z)-0.2,0.2,z));"
                      "E=6*m*m-pow(2*m+2*z*z/9,3);"},
    {19, 4, kPlain, "E=d-c*(U+V+X);"},
    {20, 3, kSurface, "E=W*(1+(c-4*b)*x)+(1+c)*x*x;"},
    {21, 6, kCurve, "E=-y*y*(1+(c-4*b)*x)-(1+c)*x*x;"},
    {22, 1, kSurface, "E=pow(x,4)*(x+1)/2-W;"},
    {23, 1, kSurface, "E=(0.1*x*x+y*y)*pow(z,3)-pow(2*x*x+W-1,3);"},
    {24, 10, kPlain, "p=atan2(L,z); r=sqrt(pow(R-a,2)+y*y);"
        "w=b*p+c*atan2(R-a,y); w=w-2*pi*floor(w/(2*pi))-pi;"
        "k=e+d*cos(h*atan2(i*w,r-f)+j*p);"
        "E=-max(e+f-a-R,k-min(sqrt(pow(r-f,2)+g*w*w),r+f));"},
    {25, 7, kPlain, "w=a*atan2(z,L)+a*b*y;"
        "w=(w-2*pi*floor(w/(2*pi))-pi)/(a*b*e); k=radians(g);"
        "p=abs((R-d)*cos(k)-w*sin(k)); q=abs((R-d)*sin(k)+w*cos(k));"
        "E=min(d+R,@)-c;"},
    {26, 7, kPlain, "p=abs(x*cos(b*y)+z*sin(b*y)-d);"
                    "q=abs(z*cos(b*y)-x*sin(b*y)); E=@-c;"},
    {27, 1, kPlain, "E=select(k,p,(p+sqrt(3)*q)/2);"},
    {28, 1, kPlain, "E=select(k,q,abs(q-sqrt(3)*p)/2);"},
    {30, 1, kSurface, "E=-4*pow(Q-13,3)-27*pow(3*x*x+y*y-4*z*z-12,2);"},
    {31, 3, kSurface, "E=2*(b*b+c*c)*(x*x-z*z)-pow(D-z*z,2)"
                      "-(b*b-c*c)*(2*y*y+b*b-c*c);"},
    {32, 4, kPlain, "E=d-c*min(U,V,X);"},
    {33, 3, kSurface, "E=c*c*x*x*(x*x-b*b)-W;"},
    {34, 6, kCurve, "E=c*c*x*x*(x*x-b*c)-y*y;"},
    {35, 1, kSurface, "k=Q-2*y-1; E=-(Q+2*y-1)*(k*k-8*z*z)-16*x*z*k;"},
    {36, 1, kSurface, "E=Q+T-S-1;"},
    {37, 4, kSurface, "E=1-S-b*Q-c*T-d*x*y*z;"},
    {38, 1, kSurface, "E=x*x-pow(x,4)-W;"},
    {39, 6, kCurve, "E=c*c*x*x*(b*b-x*x)-y*y;"},
    {40, 5, kPlain, "p=x-2*a*floor(x/(2*a)); q=z-2*b*floor(z/(2*b));"
        "p=abs(p-a); q=abs(q-b); m=d*cos(pi*z/b); n=d*cos(pi*x/a);"
        "E=sqrt(min(pow(c*p,2)+pow(e*(y-m),2),pow(c*(a-p),2)+pow(e*(y+m),2),"
        "pow(c*q,2)+pow(e*(y+n),2),pow(c*(b-q),2)+pow(e*(y-n),2)));"},
    {41, 1, kSurface, "E=y*y*(1-W)-4*x*x*Q;"},
    {42, 1, kSurface, "E=6*y*z-pow(y,3)-pow(z,3);"},
    {44, 4, kSurface, "E=d*b*b*H+c*c-pow(Q+b*b,2);"},
    {45, 1, kSurface, "E=y-H;"},
    {46, 3, kSurface, "E=(b*b+c*c)*(x*x-z)-pow(D-z,2)-(b*b-c*c)*(y*y+b*b-c*c);"},
    {47, 0, kPlain, "E=atan2(R,y);"},
    {48, 1, kSurface, "E=S-Q;"},
    {49, 1, kSurface, "E=pow(x,4)-pow(x,3)+W;"},
    {50, 7, kCurve, "E=d*d*pow(x,3)*(b+c*x)-y*y;"},
    {51, 5, kPlain, "E=R-max(-5,a+y*(b+y*(c+y*(d+y*e))));"},
    // The nearest tube is the nearest in angle, or else the first.
    {52, 6, kPlain, "r=b+y*(c+y*(d+y*(e+y*f))); w=atan2(r*x,r*z)/(2*pi);"
        "w=min(floor((w-floor(w))*a+0.5),int(a)-1)*(2*pi/a);"
        "E=sqrt(min(pow(x-r*sin(w),2)+pow(z-r*cos(w),2),x*x+pow(z-r,2)));"},
    {53, 1, kPlain, "E=1.2-1.6*pow(3*y*y-Q,2)*exp(-4*0.33333333*sqrt(Q));"},
    {54, 1, kSurface, "E=y-pow(x,4)-pow(z,4);"},
    {55, 1, kSurface, "E=y-pow(x,4)+pow(z,4);"},
    {56, 3, kSurface, "E=b*b*c*c-H*(y*y+c*c);"},
    {57, 0, kPlain, "E=sqrt(Q);"},
    {60, 4, kPlain, "E=sqrt(pow(max(0,abs(x)-(b-a)),2)"
        "+pow(max(0,abs(y)-(c-a)),2)+pow(max(0,abs(z)-(d-a)),2))-(a+1e-6);"},
    {61, 1, kPlain, "E=sqrt(Q)-a;"},
    {62, 5, kPlain, "E=c*(U+V+X-e*exp(-d*Q));"},
    {63, 4, kPlain, "E=y-a*cos(b*x)*cos(c*z)*exp(-d*H);"},
    {64, 6, kPlain, "p=abs(mod(R+a*atan2(z,L)/(2*pi),a)-a/2); q=abs(y);"
                    "E=max(sqrt(Q)-c,min(@,sqrt(Q))-b);"},
    {65, 1, kSurface, "E=-T-x*y*z;"},
    {66, 4, kSurface, "E=d*d*x*x*(b+x)-(c-x)*W;"},
    {67, 7, kCurve, "E=d*d*x*x*(b+x)-(c-x)*y*y;"},
    {68, 2, kPlain, "E=1-pow(pow(pow(abs(x),2/a)+pow(abs(y),2/a),a/b)"
                    "+pow(abs(z),2/b),b/2);"},
    {69, 0, kPlain, "E=atan2(x,z);"},
    {70, 2, kPlain, "E=sqrt(pow(R-a,2)+y*y)-b;"},
    {71, 3, kSurface, "E=2*(b*b+c*c)*H-Q*Q-(b*b-c*c)*(2*y*y+b*b-c*c);"},
    {72, 1, kSurface, "E=20*Q-17-17*x*x*W-4*(pow(x,4)+W*W);"},
    {73, 1, kSurface, "E=y*z*z-x*x;"},
    {74, 2, kSurface, "E=b*(1-y)-H*y;"},
    {75, 6, kCurve, "E=c-y*(b*b+x*x);"},
    {76, 0, kPlain, "E=N0;"},
    {78, 1, kPlain, "g=int(a)-4*floor(int(a)/4);"
                    "E=select(g-2,N1,N2,N3);"},
};

// Each is defined for the formulas that have its letter.
constexpr std::string_view kSharedSteps[] = {
    "H=x*x+z*z;", "W=y*y+z*z;", "D=x*x+y*y;", "Q=x*x+y*y+z*z;",
    "R=sqrt(x*x+z*z);",
    "S=pow(x,4)+pow(y,4)+pow(z,4);",
    "T=x*x*(y*y)+x*x*(z*z)+y*y*(z*z);",
    "U=exp(-b*(a*(x*x+y*y)+z*z));",
    "V=exp(-b*(a*(x*x+z*z)+y*y));",
    "X=exp(-b*(a*(y*y+z*z)+x*x));",
    // x, but off the y axis, where angles have no meaning.
    "L=select(-(x*x+z*z),x,1e-6);"};

// The offset from the nearest corner of a grid of hexagons; k is negative
// within 30 degrees of the x axis.
constexpr std::string_view kHexagonSteps =
    "p=abs(mod(abs(x),sqrt(3))-sqrt(3)/2); q=abs(mod(abs(y),3)-1.5);"
    "m=sqrt(3)/2-p; n=1.5-q; k=m*m+n*n-p*p-q*q;"
    "p=select(k,m,p); q=select(k,n,q); k=sqrt(3)*q-p;";

// What @ stands for: the length of (p, q) in a cross-section of shape f.
constexpr std::string_view kCrossSection =
    "select(-abs(f),pow(pow(p,2/f)+pow(q,2/f),f/2),max(p,q))";
constexpr Formula kEnneperOf38 =
    {18, 1, kSurface, "k=select(abs(z)-0.2,0.2,z); m=(y*y-x*x)/(4*k);"
        "E=6*pow(m-(x*x+y*y+8*z*z/9)/4+2/9,2)-pow(2*m+2*z*z/9+2/3,3);"};
// clang-format on

constexpr std::string_view kParameters = "xyzabcdefghij";

std::string StepsOf(const Formula& formula) {
  std::string steps;
  if (formula.form == kCurve || formula.form == kCurveWithinB) {
    const std::string_view last = kParameters.substr(formula.arguments, 3);
    steps = absl::StrFormat(
        "p=sqrt(x*x+z*z)-%2$c; k=radians(%3$c);"
        "x=select(-%1$c,p*cos(k)-y*sin(k),x);"
        "y=select(-%1$c,p*sin(k)+y*cos(k),y);",
        last[0], last[1], last[2]);
  }
  if (formula.number == 27 || formula.number == 28) steps = kHexagonSteps;
  const std::string_view own = formula.steps;
  for (const std::string_view shared : kSharedSteps) {
    if (own.find(shared[0]) != own.npos) steps += shared;
  }
  for (const char& letter : own) {
    steps += letter == '@' ? kCrossSection : std::string_view(&letter, 1);
  }
  if (formula.form == kPlain) return steps;
  return steps + (formula.form == kCurveWithinB ? "E=min(b,max(-b,a*E));"
                                                : "E=min(10,max(-10,a*E));");
}

}  // namespace

std::optional<InternalFunction> FindInternalFunction(int number,
                                                     bool for_povray_38) {
  if (number == 29 || number == 58 || number == 59) {
    return InternalFunction{std::string(kParameters.substr(0, kWideSlots)), "",
                            number == 29   ? FunctionOp::kHeteroFractal
                            : number == 58 ? FunctionOp::kRidge
                                           : FunctionOp::kRidgedFractal};
  }
  // f_odd is f_cushion.
  const Formula* formula = std::ranges::find(
      kFormulas, number == 43 ? 13 : number, &Formula::number);
  if (formula == std::end(kFormulas)) return std::nullopt;
  if (for_povray_38 && number == kEnneperOf38.number) formula = &kEnneperOf38;
  return InternalFunction{
      std::string(kParameters.substr(0, 3 + formula->arguments)),
      StepsOf(*formula)};
}

}  // namespace tileray
