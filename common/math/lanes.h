// One number for each ray of a packet. Only the tracer's modules include this.
//
// A packet is as wide as the CPU's registers, so no result may depend on
// kLanes or on what the other lanes hold.

#ifndef COMMON_MATH_LANES_H_
#define COMMON_MATH_LANES_H_

#include <bit>
#include <cstdint>
#include <type_traits>

// Lanes cross a real call through memory, which costs more than their math.
#define TILERAY_INLINE [[gnu::always_inline]] inline

namespace tileray {

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

template <typename T, int kWidth = kLanes>
using RawVector = T __attribute__((ext_vector_type(kWidth)));

// The indices of the set bits of a word, lowest first, for range-based loops.
class SetBits {
 public:
  explicit SetBits(uint32_t bits) : bits_(bits) {}
  SetBits begin() const { return *this; }
  static SetBits end() { return SetBits(0); }
  int operator*() const { return std::countr_zero(bits_); }
  void operator++() { bits_ &= bits_ - 1; }
  bool operator==(const SetBits&) const = default;

 private:
  uint32_t bits_;
};

// A truth value for each lane, shared by lanes of every type.
struct Mask {
  // AVX-512 has registers for a bit to a lane. Other CPUs compare and select by
  // lanes of all ones or all zeros.
#if defined(__AVX512F__)
  using Raw = RawVector<bool>;
  static Raw Truths(Raw bits) { return bits; }
  static Mask FromBits(uint32_t bits) {
    return Mask(__builtin_bit_cast(Raw, static_cast<uint16_t>(bits)));
  }
  explicit Mask(bool all) : Mask(FromBits(all ? ~0U : 0)) {}
#else
  using Raw = RawVector<int32_t>;
  static RawVector<bool> Truths(Raw ones_or_zeros) {
    return __builtin_convertvector(ones_or_zeros < 0, RawVector<bool>);
  }
  TILERAY_INLINE static Mask FromBits(uint32_t bits) {
    RawVector<uint32_t> lane_bits;
    for (int i = 0; i < kLanes; ++i) lane_bits[i] = 1U << i;
    return Mask((lane_bits & bits) == lane_bits);
  }
  explicit Mask(bool all) : raw(all ? -1 : 0) {}
#endif

  Mask() = default;
  explicit Mask(Raw truths) : raw(truths) {}

  // The first `count` lanes, or all if there are fewer.
  TILERAY_INLINE static Mask First(int count) {
    RawVector<int32_t> index;
    for (int i = 0; i < kLanes; ++i) index[i] = i;
    return Mask(__builtin_convertvector(index < count, Raw));
  }

  TILERAY_INLINE uint32_t Bits() const {
    using Word = std::conditional_t<(kLanes > 8), uint16_t, uint8_t>;
    return __builtin_bit_cast(Word, Truths(raw)) & ((1U << kLanes) - 1);
  }
  bool operator[](int lane) const { return (Bits() >> lane & 1) != 0; }

  friend Mask operator&(Mask a, Mask b) { return Mask(a.raw & b.raw); }
  friend Mask operator|(Mask a, Mask b) { return Mask(a.raw | b.raw); }
  friend Mask operator^(Mask a, Mask b) { return Mask(a.raw ^ b.raw); }
  friend Mask operator!(Mask a) { return Mask(~a.raw); }
  Mask& operator&=(Mask other) { return *this = *this & other; }
  Mask& operator|=(Mask other) { return *this = *this | other; }
  Mask& operator^=(Mask other) { return *this = *this ^ other; }

  Raw raw;
};

TILERAY_INLINE bool Any(Mask mask) { return mask.Bits() != 0; }
TILERAY_INLINE bool None(Mask mask) { return mask.Bits() == 0; }
TILERAY_INLINE bool All(Mask mask) { return None(!mask); }
TILERAY_INLINE int Count(Mask mask) { return std::popcount(mask.Bits()); }
TILERAY_INLINE int FirstLane(Mask mask) {
  return std::countr_zero(mask.Bits());
}
// for (int lane : EachLane(mask))
TILERAY_INLINE SetBits EachLane(Mask mask) { return SetBits(mask.Bits()); }

template <typename T>
struct Lanes {
  using Scalar = T;
  // Aligned no further than a register, so that Double packs beside Float.
  using Raw __attribute__((aligned(4 * kLanes))) = RawVector<T>;

  Lanes() = default;
  Lanes(T all) : raw(all) {}  // NOLINT(google-explicit-constructor)
  explicit Lanes(const Raw& values) : raw(values) {}
  // Converts like static_cast. From reals to integers, use ToInt.
  template <typename U>
    requires(std::is_floating_point_v<T> || std::is_integral_v<U>)
  explicit Lanes(const Lanes<U>& other)
      : raw(__builtin_convertvector(other.raw, RawVector<T>)) {}

  // 0, 1, 2, ...
  TILERAY_INLINE static Lanes Index() {
    Lanes index;
    for (int i = 0; i < kLanes; ++i) index.raw[i] = static_cast<T>(i);
    return index;
  }
  TILERAY_INLINE static Lanes Load(const T* from) {
    Lanes loaded;
    __builtin_memcpy(&loaded.raw, from, sizeof(Raw));
    return loaded;
  }
  void Store(T* to) const { __builtin_memcpy(to, &raw, sizeof(Raw)); }

  // Through pointers, since raw[lane] copies or rewrites the whole vector.
  T operator[](int lane) const {
    return reinterpret_cast<const T*>(&raw)[lane];
  }
  void Set(int lane, T value) { reinterpret_cast<T*>(&raw)[lane] = value; }

#define TILERAY_LANE_OPERATOR(op)                                           \
  TILERAY_INLINE friend Lanes operator op(const Lanes& a, const Lanes& b) { \
    return Lanes(a.raw op b.raw);                                           \
  }                                                                         \
  TILERAY_INLINE Lanes& operator op## = (const Lanes& b) {                  \
    return *this = *this op b;                                              \
  }
  TILERAY_LANE_OPERATOR(+)
  TILERAY_LANE_OPERATOR(-)
  TILERAY_LANE_OPERATOR(*)
  TILERAY_LANE_OPERATOR(/)
  TILERAY_LANE_OPERATOR(&)
  TILERAY_LANE_OPERATOR(|)
  TILERAY_LANE_OPERATOR(^)
  TILERAY_LANE_OPERATOR(<<)
  TILERAY_LANE_OPERATOR(>>)
#undef TILERAY_LANE_OPERATOR
  TILERAY_INLINE friend Lanes operator-(const Lanes& a) {
    return Lanes(-a.raw);
  }

#define TILERAY_LANE_COMPARISON(op)                                        \
  TILERAY_INLINE friend Mask operator op(const Lanes& a, const Lanes& b) { \
    return Mask(__builtin_convertvector(a.raw op b.raw, Mask::Raw));       \
  }
  TILERAY_LANE_COMPARISON(<)
  TILERAY_LANE_COMPARISON(<=)
  TILERAY_LANE_COMPARISON(>)
  TILERAY_LANE_COMPARISON(>=)
  TILERAY_LANE_COMPARISON(==)
  TILERAY_LANE_COMPARISON(!=)
#undef TILERAY_LANE_COMPARISON

  TILERAY_INLINE friend Lanes Select(Mask mask, const Lanes& yes,
                                     const Lanes& no) {
#if __clang_major__ >= 22
    return Lanes(Mask::Truths(mask.raw) ? yes.raw : no.raw);
#else  // The condition must be as wide as the choices.
    using Wide = decltype(yes.raw == no.raw);
    const Wide truths = __builtin_convertvector(Mask::Truths(mask.raw), Wide);
    return Lanes(truths != 0 ? yes.raw : no.raw);
#endif
  }
  // Min and Max give `b` if either is NaN, on every CPU.
  TILERAY_INLINE friend Lanes Min(const Lanes& a, const Lanes& b) {
    return Lanes(a.raw < b.raw ? a.raw : b.raw);
  }
  TILERAY_INLINE friend Lanes Max(const Lanes& a, const Lanes& b) {
    return Lanes(a.raw > b.raw ? a.raw : b.raw);
  }
  // NaN becomes `low`.
  TILERAY_INLINE friend Lanes Clamp(const Lanes& a, const Lanes& low,
                                    const Lanes& high) {
    return Min(Max(a, low), high);
  }

#define TILERAY_LANE_BUILTIN(name, builtin)          \
  TILERAY_INLINE friend Lanes name(const Lanes& a) { \
    return Lanes(builtin(a.raw));                    \
  }
  TILERAY_LANE_BUILTIN(Abs, __builtin_elementwise_abs)
  TILERAY_LANE_BUILTIN(Sqrt, __builtin_elementwise_sqrt)
  TILERAY_LANE_BUILTIN(Floor, __builtin_elementwise_floor)
  TILERAY_LANE_BUILTIN(Ceil, __builtin_elementwise_ceil)
  TILERAY_LANE_BUILTIN(Trunc, __builtin_elementwise_trunc)
#undef TILERAY_LANE_BUILTIN

  Raw raw;
};

using Double = Lanes<double>;
using Float = Lanes<float>;
using Int = Lanes<int32_t>;
using UInt = Lanes<uint32_t>;

TILERAY_INLINE Mask Select(Mask mask, Mask yes, Mask no) {
  return (mask & yes) | ((!mask) & no);
}

// Truncates. Saturates near the ends of int32_t, and NaN is the low end, since
// CPUs disagree about what does not fit.
template <typename T>
TILERAY_INLINE Int ToInt(const Lanes<T>& real) {
  constexpr T kLargest = 2147483520;
  return Int(__builtin_convertvector(Clamp(real, -kLargest, kLargest).raw,
                                     RawVector<int32_t>));
}

template <typename To, typename From>
TILERAY_INLINE To BitCast(const Lanes<From>& from) {
  return __builtin_bit_cast(To, from);
}

// The lanes {make(0), make(1), ...}.
template <typename Make>
TILERAY_INLINE auto Generate(const Make& make) {
  Lanes<std::decay_t<decltype(make(0))>> result;
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) result.raw[lane] = make(lane);
  return result;
}

// table[index] for each lane. Every lane's index must be valid.
template <typename T, typename Index>
TILERAY_INLINE Lanes<T> Gather(const T* table, const Lanes<Index>& index) {
  return Generate([&](int lane) { return table[index[lane]]; });
}

// Calls visit(key, lanes) for each different key among `lanes`. The order
// depends on the packet, so each lane must be served by its own call alone.
template <typename T, typename Visit>
TILERAY_INLINE void ForEachDistinct(const Lanes<T>& keys, Mask lanes,
                                    const Visit& visit) {
  while (Any(lanes)) {
    const T key = keys[FirstLane(lanes)];
    const Mask same = lanes & (keys == key);
    visit(key, same);
    lanes ^= same;
  }
}

}  // namespace tileray

#endif  // COMMON_MATH_LANES_H_
