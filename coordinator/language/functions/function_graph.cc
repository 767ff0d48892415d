#include "coordinator/language/functions/function_graph.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "common/math/scalar_math.h"

namespace tileray {
namespace {

using enum FunctionOp;

constexpr int kLargestWholePower = 32;

bool IsPowerOfTwo(double k) {
  int exponent;
  return std::abs(std::frexp(k, &exponent)) == 0.5 && std::abs(exponent) < 100;
}

// Unlike Abseil's hash, the same in every run, and so is the code.
uint64_t Fingerprint(const FunctionNode& node) {
  uint64_t hash = static_cast<uint64_t>(node.op);
  const auto mix = [&hash](uint64_t word) {
    hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + word;
  };
  mix(node.index);
  mix(std::bit_cast<uint64_t>(node.k));
  for (const NodeId operand : node.operands()) mix(operand);
  return hash;
}

bool FillsWideSlots(FunctionOp op) {
  return op == kPigment || op == kSpline || op == kTurbulence;
}

bool HasResource(FunctionOp op) {
  return op == kPigment || op == kPattern || op == kSpline;
}

// Whether Fold() can work it out, or it is a constant.
bool IsFoldable(FunctionOp op) {
  static constexpr FunctionOp kFoldable[] = {
      kConstant,  kNegate, kAbs,      kSqrt, kFloor, kCeil,  kTrunc, kSin,
      kCos,       kTan,    kAsin,     kAcos, kAtan,  kSinh,  kCosh,  kTanh,
      kAsinh,     kAcosh,  kAtanh,    kExp,  kLog,   kLog10, kAdd,   kSubtract,
      kMultiply,  kDivide, kMin,      kMax,  kPow,   kMod,   kAtan2, kLess,
      kLessEqual, kEqual,  kNotEqual, kAnd,  kOr,    kSelect};
  static constexpr auto kByOp = [] {
    std::array<bool, static_cast<size_t>(kCount) + 1> table = {};
    for (const FunctionOp one : kFoldable)
      table[static_cast<size_t>(one)] = true;
    return table;
  }();
  return kByOp[static_cast<size_t>(op)];
}

}  // namespace

// By a node's hash. Two nodes that collide are merely not shared.
struct FunctionGraph::Index : absl::flat_hash_map<uint64_t, NodeId> {};

FunctionGraph::FunctionGraph(size_t parameter_count)
    : parameter_count_(parameter_count),
      nodes_(parameter_count, {FunctionNode::kParameter}),
      index_(std::make_unique<Index>()) {}

FunctionGraph::~FunctionGraph() = default;

NodeId FunctionGraph::Intern(const FunctionNode& node) {
  const auto identity = [](const FunctionNode& of) {
    return std::tuple(of.op, of.index, std::bit_cast<uint64_t>(of.k),
                      absl::MakeConstSpan(of.operands()));
  };
  const auto [entry, is_new] =
      index_->try_emplace(Fingerprint(node), nodes_.size());
  if (is_new || identity(nodes_[entry->second]) != identity(node)) {
    entry->second = nodes_.size();
    nodes_.push_back(node);
  }
  return entry->second;
}

NodeId FunctionGraph::Constant(double k) { return Intern({kConstant, 0, k}); }

std::optional<double> FunctionGraph::ConstantOf(NodeId node) const {
  if (nodes_[node].op != kConstant) return std::nullopt;
  return nodes_[node].k;
}

NodeId FunctionGraph::Add(FunctionOp op, std::span<const NodeId> operands,
                          uint32_t index) {
  FunctionNode node = {op, index, 0, static_cast<uint32_t>(operands.size())};
  std::ranges::copy(operands, node.operand_ids.begin());
  // Equal loops are never merged, since each has its own counter.
  if (op == kLoop) node.index = nodes_.size();
  if (!IsFoldable(op)) return Intern(node);

  NodeId& a = node.operand_ids[0];
  NodeId& b = node.operand_ids[1];
  if (op == kSelect && ConstantOf(a)) {
    return *ConstantOf(a) < 0 ? b : operands[2];
  }
  if (std::ranges::all_of(
          operands, [&](NodeId id) { return ConstantOf(id).has_value(); })) {
    return Constant(Fold(op, nodes_[a].k, nodes_[b].k, 0));
  }
  // A sum or a product has one order, with any constant second.
  if ((op == kAdd || op == kMultiply) && !ConstantOf(b) &&
      (ConstantOf(a) || a > b)) {
    std::swap(a, b);
  }
  if (operands.size() == 2) {
    if (const std::optional<NodeId> simpler = Simplify(op, a, b)) {
      return *simpler;
    }
  }
  return Intern(node);
}

std::optional<NodeId> FunctionGraph::Simplify(FunctionOp op, NodeId a,
                                              NodeId b) {
  if (!ConstantOf(b)) return std::nullopt;
  const double k = nodes_[b].k;
  if (op == kSubtract) return Add(kAdd, {a, Constant(-k)});
  if ((op == kAdd && k == 0) || (op == kMultiply && k == 1)) return a;
  if (op == kMultiply && k == 0) return b;
  if (op == kDivide && IsPowerOfTwo(k)) {
    return Add(kMultiply, {a, Constant(1 / k)});
  }
  if (op == kMod && IsPowerOfTwo(k)) {
    const NodeId whole = Add(kTrunc, {Add(kDivide, {a, b})});
    return Add(kSubtract, {a, Add(kMultiply, {whole, b})});
  }
  if (op == kPow && std::abs(k) <= kLargestWholePower &&
      2 * k == std::floor(2 * k)) {
    NodeId power = WholePower(a, static_cast<int>(std::abs(k)));
    if (k != std::floor(k)) power = Add(kMultiply, {power, Add(kSqrt, {a})});
    return k < 0 ? Add(kDivide, {Constant(1), power}) : power;
  }
  return std::nullopt;
}

NodeId FunctionGraph::WholePower(NodeId base, int exponent) {
  if (exponent == 0) return Constant(1);
  const NodeId half = WholePower(base, exponent / 2);
  const NodeId square = Add(kMultiply, {half, half});
  return exponent % 2 == 0 ? square : Add(kMultiply, {square, base});
}

std::vector<NodeId> FunctionGraph::AddWide(FunctionOp op,
                                           std::span<const NodeId> operands,
                                           uint32_t index, size_t count) {
  const NodeId filler = Add(op, operands, index);
  // Adds every load now, since a load must directly follow the operation that
  // fills the slots.
  std::vector<NodeId> loads(Numeric::kMaxWidth);
  for (uint32_t slot = 0; slot < Numeric::kMaxWidth; ++slot) {
    loads[slot] = Add(kLoad, {filler}, slot);
  }
  loads.resize(count);
  return loads;
}

uint32_t FunctionGraph::AddResource(const Value& resource) {
  const auto found = std::ranges::find(resources_, resource.Share<void>(),
                                       &Value::Share<void>);
  if (found != resources_.end()) return found - resources_.begin();
  resources_.push_back(resource);
  return resources_.size() - 1;
}

std::vector<NodeId> FunctionGraph::Inline(const FunctionDraft& function,
                                          std::span<const NodeId> arguments) {
  std::vector<NodeId> copies(arguments.begin(), arguments.end());
  for (FunctionNode node : std::span(function.nodes).subspan(copies.size())) {
    for (uint32_t i = 0; i < node.operand_count; ++i) {
      node.operand_ids[i] = copies[node.operand_ids[i]];
    }
    if (HasResource(node.op)) {
      node.index = AddResource(function.resources[node.index]);
    }
    if (FillsWideSlots(node.op))
      AddWide(node.op, node.operands(), node.index, 0);
    copies.push_back(node.op == kConstant
                         ? Constant(node.k)
                         : Add(node.op, node.operands(), node.index));
  }
  std::vector<NodeId> results = function.results;
  for (NodeId& result : results) result = copies[result];
  return results;
}

std::shared_ptr<FunctionDraft> FunctionGraph::Finish(
    std::span<const NodeId> results) {
  std::vector<bool> is_used(nodes_.size());
  for (const NodeId result : results) is_used[result] = true;
  for (size_t id = nodes_.size(); id-- > 0;) {
    if (!is_used[id]) continue;
    for (const NodeId operand : nodes_[id].operands()) is_used[operand] = true;
  }

  auto function = std::make_shared<FunctionDraft>();
  function->parameter_count = parameter_count_;
  function->resources = resources_;
  std::vector<NodeId> new_ids(nodes_.size());
  for (size_t id = 0; id < nodes_.size(); ++id) {
    if (!is_used[id] && id >= parameter_count_) continue;
    new_ids[id] = function->nodes.size();
    FunctionNode& node = function->nodes.emplace_back(nodes_[id]);
    for (uint32_t i = 0; i < node.operand_count; ++i) {
      node.operand_ids[i] = new_ids[node.operand_ids[i]];
    }
    function->needs_tracer |= !IsFoldable(node.op) && node.op != kSpline &&
                              node.op != kLoad &&
                              node.op != FunctionNode::kParameter;
  }
  for (const NodeId result : results) {
    function->results.push_back(new_ids[result]);
  }
  return CompileFunction(*function) ? function : nullptr;
}

double Fold(FunctionOp op, double a, double b, double c) {
  // clang-format off
  switch (op) {
    case kNegate: return -a;
    case kAbs: return std::abs(a);
    case kSqrt: return std::sqrt(a);
    case kFloor: return std::floor(a);
    case kCeil: return std::ceil(a);
    case kTrunc: return std::trunc(a);
    case kSin: return Sin(a);
    case kCos: return Cos(a);
    case kTan: return Tan(a);
    case kAsin: return Asin(a);
    case kAcos: return Acos(a);
    case kAtan: return Atan(a);
    case kSinh: return Sinh(a);
    case kCosh: return Cosh(a);
    case kTanh: return Tanh(a);
    case kAsinh: return Asinh(a);
    case kAcosh: return Acosh(a);
    case kAtanh: return Atanh(a);
    case kExp: return Exp(a);
    case kLog: return Log(a);
    case kLog10: return Log10(a);
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide: return a / b;
    case kMin: return Min(a, b);
    case kMax: return Max(a, b);
    case kPow: return Pow(a, b);
    case kMod: return std::fmod(a, b);
    case kAtan2: return Atan2(a, b);
    case kLess: return a < b ? 1 : 0;
    case kLessEqual: return a <= b ? 1 : 0;
    case kEqual: return a == b ? 1 : 0;
    case kNotEqual: return a != b ? 1 : 0;
    case kAnd: return a != 0 && b != 0 ? 1 : 0;
    case kOr: return a != 0 || b != 0 ? 1 : 0;
    default: return a < 0 ? b : c;
  }
  // clang-format on
}

FunctionOp OpOfMathWord(Keyword word) {
  switch (word) {
    case Keyword::kAbs:
      return kAbs;
    case Keyword::kAcos:
      return kAcos;
    case Keyword::kAcosh:
      return kAcosh;
    case Keyword::kAsin:
      return kAsin;
    case Keyword::kAsinh:
      return kAsinh;
    case Keyword::kAtan:
      return kAtan;
    case Keyword::kAtanh:
      return kAtanh;
    case Keyword::kCeil:
      return kCeil;
    case Keyword::kCos:
      return kCos;
    case Keyword::kCosh:
      return kCosh;
    case Keyword::kExp:
      return kExp;
    case Keyword::kFloor:
      return kFloor;
    case Keyword::kInt:
      return kTrunc;
    case Keyword::kLn:
      return kLog;
    case Keyword::kLog:
      return kLog10;
    case Keyword::kSin:
      return kSin;
    case Keyword::kSinh:
      return kSinh;
    case Keyword::kSqrt:
      return kSqrt;
    case Keyword::kTan:
      return kTan;
    case Keyword::kTanh:
      return kTanh;
    default:
      return kCount;
  }
}

}  // namespace tileray
