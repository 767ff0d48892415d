#include "common/tracer/functions/functions.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "common/math/lane_noise.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/functions/calls.h"

namespace tileray {
namespace {

using enum FunctionOp;

TILERAY_INLINE Double Truth(Mask holds) { return Select(holds, Double(1), 0); }

// Runs a function for several packets at once, which share the cost of each
// instruction and fill one another's waits.
template <int kPackets>
class Machine {
 public:
  using Register = std::array<Double, kPackets>;
  using Masks = std::array<Mask, kPackets>;

  Machine(const Stage& stage, const Function& function,
          Precision precision = Precision::kDouble)
      : stage_(stage), function_(function), precision_(precision) {
    if (function.register_count > few_registers_.size()) {
      many_registers_ =
          std::make_unique_for_overwrite<Register[]>(function.register_count);
      registers_ = many_registers_.get();
    }
  }

  Register& argument(size_t index) { return registers_[index]; }
  const Register& result(size_t index) const {
    return registers_[function_.results[index]];
  }

  void Run(const Masks& lanes) {
    lanes_ = lanes;
    loop_passes_.fill(0);
    Run(stage_.scene[function_.code], lanes_);
  }

 private:
  // `looping` are the lanes for which the loops round `code` still run.
  void Run(std::span<const Instruction> code, const Masks& looping);
  [[gnu::noinline]] void RunLoop(const Instruction* loop, Masks looping);
  [[gnu::noinline]] void RunNoise(const Instruction& step);
  [[gnu::noinline]] void RunCall(const Instruction& step);

  const Stage& stage_;
  const Function& function_;
  const Precision precision_;
  Masks lanes_;
  std::array<Int, kPackets> loop_passes_;
  std::array<WideSlots, kPackets> wide_;
  std::array<Register, 24> few_registers_;
  std::unique_ptr<Register[]> many_registers_;
  Register* registers_ = few_registers_.data();
};

#define TILERAY_EACH_PACKET(value) \
  _Pragma("unroll") for (int p = 0; p < kPackets; ++p) result[p] = (value)

template <int kPackets>
void Machine<kPackets>::Run(std::span<const Instruction> code,
                            const Masks& looping) {
  Register* const registers = registers_;
  const Instruction* const end = code.data() + code.size();
  for (const Instruction* step = code.data(); step != end; ++step) {
    const Register& a = registers[step->a];
    const Register& b = registers[step->b];
    const Register& c = registers[step->c];
    Register& result = registers[step->result];
    const double k = step->k;
    // clang-format off
    switch (step->op) {
      case kConstant: TILERAY_EACH_PACKET(k); break;
      case kNegate: TILERAY_EACH_PACKET(-a[p]); break;
      case kAbs: TILERAY_EACH_PACKET(Abs(a[p])); break;
      case kSqrt: TILERAY_EACH_PACKET(Sqrt(a[p])); break;
      case kFloor: TILERAY_EACH_PACKET(Floor(a[p])); break;
      case kCeil: TILERAY_EACH_PACKET(Ceil(a[p])); break;
      case kTrunc: TILERAY_EACH_PACKET(Trunc(a[p])); break;
      case kAdd: TILERAY_EACH_PACKET(a[p] + b[p]); break;
      case kSubtract: TILERAY_EACH_PACKET(a[p] - b[p]); break;
      case kMultiply: TILERAY_EACH_PACKET(a[p] * b[p]); break;
      case kDivide: TILERAY_EACH_PACKET(a[p] / b[p]); break;
      case kMin: TILERAY_EACH_PACKET(Min(a[p], b[p])); break;
      case kMax: TILERAY_EACH_PACKET(Max(a[p], b[p])); break;
      case kLess: TILERAY_EACH_PACKET(Truth(a[p] < b[p])); break;
      case kLessEqual: TILERAY_EACH_PACKET(Truth(a[p] <= b[p])); break;
      case kEqual: TILERAY_EACH_PACKET(Truth(a[p] == b[p])); break;
      case kNotEqual: TILERAY_EACH_PACKET(Truth(a[p] != b[p])); break;
      case kAnd: TILERAY_EACH_PACKET(Truth((a[p] != 0) & (b[p] != 0))); break;
      case kOr: TILERAY_EACH_PACKET(Truth((a[p] != 0) | (b[p] != 0))); break;
      case kSelect: TILERAY_EACH_PACKET(Select(a[p] < 0, b[p], c[p])); break;
      case kAddConstant: TILERAY_EACH_PACKET(a[p] + k); break;
      case kFromConstant: TILERAY_EACH_PACKET(k - a[p]); break;
      case kMultiplyConstant: TILERAY_EACH_PACKET(a[p] * k); break;
      case kDivideConstant: TILERAY_EACH_PACKET(a[p] / k); break;
      // The order matters to a NaN: with an index, the constant is first.
      case kMinConstant:
        if (step->index == 0) { TILERAY_EACH_PACKET(Min(a[p], k)); break; }
        TILERAY_EACH_PACKET(Min(Double(k), a[p])); break;
      case kMaxConstant:
        if (step->index == 0) { TILERAY_EACH_PACKET(Max(a[p], k)); break; }
        TILERAY_EACH_PACKET(Max(Double(k), a[p])); break;
      case kMultiplyAdd: TILERAY_EACH_PACKET(a[p] * b[p] + c[p]); break;
      case kMultiplySubtract: TILERAY_EACH_PACKET(c[p] - a[p] * b[p]); break;
      case kScaleAdd: TILERAY_EACH_PACKET(a[p] * k + b[p]); break;
      case kLoad: TILERAY_EACH_PACKET(wide_[p][step->index]); break;
      // clang-format on
      case kLoop:
        RunLoop(step, looping);
        step += step->index;
        break;
      case kNoise:
        RunNoise(*step);
        break;
      default:
        RunCall(*step);
    }
  }
}

// The body runs at least once, since later code may use what in it does not
// depend on the counter.
template <int kPackets>
void Machine<kPackets>::RunLoop(const Instruction* loop, Masks looping) {
  const Instruction& gather = loop[loop->index];
  const bool adds = gather.op == kSum;
  Register counter = registers_[loop->a];
  const Register last = registers_[loop->b];
  Register total;
  total.fill(adds ? 0 : 1);
  const auto goes_on = [&] {
    Mask any(false);
    for (int p = 0; p < kPackets; ++p) {
      looping[p] &= (counter[p] <= last[p]) &
                    (loop_passes_[p] < Function::kMaxLoopPasses);
      loop_passes_[p] += Select(looping[p], Int(1), 0);
      any |= looping[p];
    }
    return Any(any);
  };
  goes_on();
  do {
    registers_[loop->result] = counter;
    Run({loop + 1, &gather}, looping);
    for (int p = 0; p < kPackets; ++p) {
      const Double& term = registers_[gather.a][p];
      total[p] = Select(looping[p], adds ? total[p] + term : total[p] * term,
                        total[p]);
      counter[p] += 1;
    }
  } while (goes_on() && !Cancelled());
  registers_[gather.result] = total;
}

template <int kPackets>
void Machine<kPackets>::RunNoise(const Instruction& step) {
  Mask lanes(false);
  for (const Mask& own : lanes_) lanes |= own;
  (precision_ == Precision::kFloat
       ? NoiseOfPackets<float>
       : NoiseOfPackets<double>)({registers_[step.a].data(),
                                  registers_[step.b].data(),
                                  registers_[step.c].data()},
                                 step.index == 0 ? stage_.world.noise_generator
                                                 : step.index,
                                 lanes, registers_[step.result]);
}

template <int kPackets>
void Machine<kPackets>::RunCall(const Instruction& step) {
  for (int p = 0; p < kPackets; ++p) {
    const Double value = CallOperation(
        stage_, step, registers_[step.a][p], registers_[step.b][p],
        registers_[step.c][p], wide_[p], lanes_[p], precision_);
    if (step.op != kStore) registers_[step.result][p] = value;
  }
}

template <int kPackets>
void RunPackets(const Stage& stage, const Function& function,
                const Vec3<Double>* points, Mask lanes, Precision precision,
                Double* results) {
  Machine<kPackets> machine(stage, function, precision);
  for (size_t i = 0; i < function.parameter_count; ++i) {
    for (int p = 0; p < kPackets; ++p) {
      machine.argument(i)[p] = i < 3 ? points[p][i] : 0;
    }
  }
  typename Machine<kPackets>::Masks each;
  each.fill(lanes);
  machine.Run(each);
  for (int p = 0; p < kPackets; ++p) results[p] = machine.result(0)[p];
}

// Runs the calls from `first` on, for as long as every packet has one, and
// returns the next. Each has `given` arguments.
template <int kPackets>
size_t RunCalls(const Stage& stage, const Function& function, size_t first,
                size_t count, const double* arguments, size_t given,
                double* results) {
  Machine<kPackets> machine(stage, function);
  while (first + (kPackets - 1) * kLanes < count) {
    typename Machine<kPackets>::Masks lanes;
    for (int p = 0; p < kPackets; ++p) {
      const size_t start = first + p * kLanes;
      lanes[p] = Mask::First(std::min<size_t>(count - start, kLanes));
      for (size_t i = 0; i < function.parameter_count; ++i) {
        // Spare lanes repeat the last call, which is as cheap as any.
        machine.argument(i)[p] = i >= given ? 0 : Generate([&](int lane) {
          return arguments[std::min(start + lane, count - 1) * given + i];
        });
      }
    }
    machine.Run(lanes);
    for (int p = 0; p < kPackets; ++p, first += kLanes) {
      double* to = results + first * function.result_count;
      for (const int lane : EachLane(lanes[p])) {
        for (size_t i = 0; i < function.result_count; ++i) {
          *to++ = machine.result(i)[p][lane];
        }
      }
    }
  }
  return first;
}

}  // namespace

Double Functions::Evaluate(Id<Function> function,
                           std::span<const Double> arguments,
                           Mask lanes) const {
  const Function& record = stage_.scene[function];
  Machine<1> machine(stage_, record);
  for (size_t i = 0; i < record.parameter_count; ++i) {
    machine.argument(i)[0] = i < arguments.size() ? arguments[i] : 0;
  }
  machine.Run({lanes});
  return machine.result(0)[0];
}

void Functions::EvaluateMany(Id<Function> function,
                             std::span<const double> arguments,
                             std::span<double> results) const {
  const Function& record = stage_.scene[function];
  const size_t count = results.size() / record.result_count;
  if (count == 0) return;
  const size_t given = arguments.size() / count;
  const size_t done = RunCalls<4>(stage_, record, 0, count, arguments.data(),
                                  given, results.data());
  RunCalls<1>(stage_, record, done, count, arguments.data(), given,
              results.data());
}

void Functions::EvaluatePackets(Id<Function> function,
                                std::span<const Vec3<Double>> points,
                                Mask lanes, Precision precision,
                                Double* results) const {
  static constexpr std::array kRunners = {RunPackets<1>, RunPackets<2>,
                                          RunPackets<3>, RunPackets<4>};
  for (size_t first = 0; first < points.size(); first += kRunners.size()) {
    const size_t count = std::min(points.size() - first, kRunners.size());
    kRunners[count - 1](stage_, stage_.scene[function], &points[first], lanes,
                        precision, &results[first]);
  }
}

}  // namespace tileray
