#include "common/function/functions.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "common/function/fractal_noise.h"
#include "common/math/lane_math.h"
#include "common/math/lane_noise.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

using enum FunctionOp;

TILERAY_INLINE Double Truth(Mask holds) { return Select(holds, Double(1), 0); }

// One call of a function, for a packet.
class Machine {
 public:
  Machine(const Stage& stage, const Function& function, Mask lanes)
      : stage_(stage), function_(function), lanes_(lanes) {
    if (function.register_count > few_registers_.size()) {
      many_registers_ =
          std::make_unique_for_overwrite<Double[]>(function.register_count);
      registers_ = many_registers_.get();
    }
  }

  Double& operator[](size_t index) { return registers_[index]; }
  const Double& result(size_t index) const {
    return registers_[function_.results[index]];
  }

  void Run() { Run(stage_.scene[function_.code], lanes_); }

 private:
  // `looping` are the lanes for which the loops round `code` still run.
  void Run(std::span<const Instruction> code, Mask looping);
  void RunLoop(const Instruction* loop, Mask looping);
  // Kept apart, so that Run() needs no frame and saves no registers.
  [[gnu::noinline]] void RunCall(const Instruction& step);
  void SetWide(const std::array<Double, 5>& values) {
    std::ranges::copy(values, wide_.begin());
  }

  const Stage& stage_;
  const Function& function_;
  Mask lanes_;
  Int loop_passes_ = 0;
  std::array<Double, kWideSlots> wide_;
  std::array<Double, 24> few_registers_;
  std::unique_ptr<Double[]> many_registers_;
  Double* registers_ = few_registers_.data();
};

void Machine::Run(std::span<const Instruction> code, Mask looping) {
  Double* const registers = registers_;
  const Instruction* const end = code.data() + code.size();
  for (const Instruction* step = code.data(); step != end; ++step) {
    // Each case loads only what it uses.
    const auto a = [&]() -> const Double& { return registers[step->a]; };
    const auto b = [&]() -> const Double& { return registers[step->b]; };
    const auto c = [&]() -> const Double& { return registers[step->c]; };
    Double result;
    // clang-format off
    switch (step->op) {
      case kConstant: result = step->k; break;
      case kNegate: result = -a(); break;
      case kAbs: result = Abs(a()); break;
      case kSqrt: result = Sqrt(a()); break;
      case kFloor: result = Floor(a()); break;
      case kCeil: result = Ceil(a()); break;
      case kTrunc: result = Trunc(a()); break;
      case kAdd: result = a() + b(); break;
      case kSubtract: result = a() - b(); break;
      case kMultiply: result = a() * b(); break;
      case kDivide: result = a() / b(); break;
      case kMin: result = Min(a(), b()); break;
      case kMax: result = Max(a(), b()); break;
      case kLess: result = Truth(a() < b()); break;
      case kLessEqual: result = Truth(a() <= b()); break;
      case kEqual: result = Truth(a() == b()); break;
      case kNotEqual: result = Truth(a() != b()); break;
      case kAnd: result = Truth((a() != 0) & (b() != 0)); break;
      case kOr: result = Truth((a() != 0) | (b() != 0)); break;
      case kSelect: result = Select(a() < 0, b(), c()); break;
      case kAddConstant: result = a() + step->k; break;
      case kFromConstant: result = step->k - a(); break;
      case kMultiplyConstant: result = a() * step->k; break;
      case kDivideConstant: result = a() / step->k; break;
      case kMinConstant: result = Min(a(), step->k); break;
      case kMaxConstant: result = Max(a(), step->k); break;
      case kMultiplyAdd: result = a() * b() + c(); break;
      case kMultiplySubtract: result = c() - a() * b(); break;
      case kScaleAdd: result = a() * step->k + b(); break;
      case kLoad: result = wide_[step->index]; break;
      // clang-format on
      case kLoop:
        RunLoop(step, looping);
        step += step->index;
        continue;
      default:
        RunCall(*step);
        continue;
    }
    registers[step->result] = result;
  }
}

// The body runs at least once, since later code may use what in it does not
// depend on the counter.
void Machine::RunLoop(const Instruction* loop, Mask looping) {
  const Instruction& gather = loop[loop->index];
  const bool adds = gather.op == kSum;
  Double counter = registers_[loop->a];
  const Double last = registers_[loop->b];
  Double total = adds ? 0 : 1;
  const auto goes_on = [&] {
    looping &= (counter <= last) & (loop_passes_ < Function::kMaxLoopPasses);
    return Any(looping);
  };
  goes_on();
  do {
    registers_[loop->result] = counter;
    loop_passes_ += Select(looping, Int(1), 0);
    Run({loop + 1, &gather}, looping);
    const Double& term = registers_[gather.a];
    total = Select(looping, adds ? total + term : total * term, total);
    counter += 1;
  } while (goes_on());
  registers_[gather.result] = total;
}

void Machine::RunCall(const Instruction& step) {
  const Double& a = registers_[step.a];
  const Double& b = registers_[step.b];
  const Double& c = registers_[step.c];
  const uint32_t generator = stage_.world.noise_generator;
  Double result = 0;
  // clang-format off
  switch (step.op) {
    case kSin: result = Sin(a); break;
    case kCos: result = Cos(a); break;
    case kTan: result = Tan(a); break;
    case kAsin: result = Asin(a); break;
    case kAcos: result = Acos(a); break;
    case kAtan: result = Atan(a); break;
    case kSinh: result = Sinh(a); break;
    case kCosh: result = Cosh(a); break;
    case kTanh: result = Tanh(a); break;
    case kAsinh: result = Asinh(a); break;
    case kAcosh: result = Acosh(a); break;
    case kAtanh: result = Atanh(a); break;
    case kExp: result = Exp(a); break;
    case kLog: result = Log(a); break;
    case kLog10: result = Log10(a); break;
    case kPow: result = Pow(a, b); break;
    case kMod: result = Fmod(a, b); break;
    case kAtan2: result = Atan2(a, b); break;
    case kHeteroFractal: result = HeteroFractal(wide_, lanes_); break;
    case kRidge: result = Ridge(wide_, lanes_); break;
    case kRidgedFractal: result = RidgedFractal(wide_, lanes_); break;
    // clang-format on
    case kNoise:
      result = Noise<double>({a, b, c},
                             step.index == 0 ? generator : step.index, lanes_);
      break;
    case kPattern:
      result = stage_.textures->PatternAt({step.index}, {a, b, c}, lanes_);
      break;
    case kStore:
      wide_[step.index] = a;
      wide_[step.index + 1] = b;
      wide_[step.index + 2] = c;
      return;
    case kPigment: {
      const auto [rgb, filter, transmit] =
          stage_.textures->PigmentAt({step.index}, {a, b, c}, lanes_);
      SetWide({Double(rgb.x), Double(rgb.y), Double(rgb.z), Double(filter),
               Double(transmit)});
      break;
    }
    case kSpline: {
      const Scene& scene = stage_.scene;
      const auto pieces = scene[scene[Id<FunctionSpline>{step.index}].pieces];
      SetWide({0, 0, 0, 0, 0});
      for (const int lane : EachLane(lanes_)) {
        const std::array<double, 5> point = EvaluateSpline(pieces, a[lane]);
        for (size_t i = 0; i < point.size(); ++i) wide_[i].Set(lane, point[i]);
      }
      break;
    }
    case kTurbulence: {
      const Vec3<Double> offset = Turbulence(wide_, lanes_);
      SetWide({offset.x, offset.y, offset.z, 0, 0});
      break;
    }
    default:
      break;
  }
  registers_[step.result] = result;
}

}  // namespace

Double Functions::Evaluate(Id<Function> function,
                           std::span<const Double> arguments,
                           Mask lanes) const {
  const Function& record = stage_.scene[function];
  Machine machine(stage_, record, lanes);
  for (size_t i = 0; i < record.parameter_count; ++i) {
    machine[i] = i < arguments.size() ? arguments[i] : 0;
  }
  machine.Run();
  return machine.result(0);
}

void Functions::EvaluateMany(Id<Function> function,
                             std::span<const double> arguments,
                             std::span<double> results) const {
  const Function& record = stage_.scene[function];
  const size_t calls = results.size() / record.result_count;
  for (size_t first = 0; first < calls; first += kLanes) {
    const int count = std::min<size_t>(kLanes, calls - first);
    const size_t given = arguments.size() / calls;
    Machine machine(stage_, record, Mask::First(count));
    for (size_t i = 0; i < record.parameter_count; ++i) {
      // Spare lanes repeat the last call, which is as cheap as any.
      machine[i] = i >= given ? 0 : Generate([&](int lane) {
        return arguments[(first + std::min(lane, count - 1)) * given + i];
      });
    }
    machine.Run();
    for (int lane = 0; lane < count; ++lane) {
      for (size_t i = 0; i < record.result_count; ++i) {
        results[(first + lane) * record.result_count + i] =
            machine.result(i)[lane];
      }
    }
  }
}

}  // namespace tileray
