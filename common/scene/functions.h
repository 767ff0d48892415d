// The user's functions, as programs for a register machine.

#ifndef COMMON_SCENE_FUNCTIONS_H_
#define COMMON_SCENE_FUNCTIONS_H_

#include <array>
#include <cstdint>
#include <span>

#include "common/scene/record.h"

namespace tileray {

// An instruction sets its result from the registers a, b and c, and from its
// constant k. There are also nine wide slots, for what does not fit.
enum class FunctionOp : uint16_t {
  kConstant,

  // Of a.
  kNegate,
  kAbs,
  kSqrt,
  kFloor,
  kCeil,
  kTrunc,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kExp,
  kLog,
  kLog10,

  // Of a and b. Comparisons and logic give 1 or 0.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMin,
  kMax,
  kPow,
  kMod,
  kAtan2,
  kLess,
  kLessEqual,
  kEqual,
  kNotEqual,
  kAnd,
  kOr,

  kSelect,  // a < 0 ? b : c

  // Common pairs, in one step. Each rounds as the two steps would.
  kAddConstant,       // a + k
  kFromConstant,      // k - a
  kMultiplyConstant,  // a * k
  kDivideConstant,    // a / k
  kMinConstant,
  kMaxConstant,
  kMultiplyAdd,       // a * b + c
  kMultiplySubtract,  // c - a * b
  kScaleAdd,          // a * k + b

  // Runs the next `index` instructions with its result counting from a to b.
  // The last of them is a kSum or a kProduct, which gathers its own a.
  kLoop,
  kSum,
  kProduct,

  kNoise,    // At (a, b, c), with generator `index`; 0 is the scene's.
  kPattern,  // The value of pigment `index`'s pattern at (a, b, c).

  kStore,  // Copies a, b and c to the wide slots from `index` on.
  kLoad,   // Wide slot `index`.
  // These fill the wide slots.
  kPigment,     // The colour of pigment `index` at (a, b, c).
  kSpline,      // Spline `index` at a.
  kTurbulence,  // From x, y, z, lambda, omega and octaves.
  // These take their arguments from the wide slots.
  kHeteroFractal,
  kRidge,
  kRidgedFractal,

  kCount,
};

inline constexpr int kWideSlots = 9;

TILERAY_BEGIN_RECORDS

struct Instruction {
  static constexpr TableId kTable = 104;

  FunctionOp op = FunctionOp::kConstant;
  uint16_t result = 0;
  uint16_t a = 0;
  uint16_t b = 0;
  uint16_t c = 0;
  uint16_t unused = 0;
  uint32_t index = 0;
  double k = 0;
};

// A spline from `start` up to the next piece.
struct SplinePiece {
  static constexpr TableId kTable = 105;

  double start = 0;
  // For each component, the factors of the powers of t - start, lowest first.
  std::array<std::array<double, 4>, 5> cubics = {};
};

struct FunctionSpline {
  static constexpr TableId kTable = 106;

  Range<SplinePiece> pieces;

  void Check(Checker& checker) const;
};

// Its arguments, of which there is at least one, arrive in the first registers.
struct Function {
  static constexpr TableId kTable = 107;
  static constexpr uint16_t kMaxRegisters = 32768;
  static constexpr int kMaxLoopDepth = 16;
  // Of all loops together, in one call.
  static constexpr int kMaxLoopPasses = 1 << 24;

  Range<Instruction> code;
  uint16_t parameter_count = 0;
  uint16_t register_count = 1;
  uint16_t result_count = 1;
  std::array<uint16_t, 5> results = {};  // Registers.

  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

// There must be a piece. Outside them, `t` is taken to be at the nearer end.
std::array<double, 5> EvaluateSpline(std::span<const SplinePiece> pieces,
                                     double t);

}  // namespace tileray

#endif  // COMMON_SCENE_FUNCTIONS_H_
