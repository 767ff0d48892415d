// Vectors of plain numbers or of lanes. The two mix freely in arithmetic.

#ifndef COMMON_MATH_VEC_H_
#define COMMON_MATH_VEC_H_

#include <type_traits>

#define TILERAY_VEC_INLINE [[gnu::always_inline]] constexpr

namespace tileray {

template <typename T>
struct Lanes;
struct Mask;

template <typename T>
struct Vec2 {
  T x, y;
  bool operator==(const Vec2&) const
    requires std::is_arithmetic_v<T>
  = default;
};

template <typename T>
struct Vec3 {
  T x, y, z;

  constexpr T& operator[](int axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  constexpr const T& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  bool operator==(const Vec3&) const
    requires std::is_arithmetic_v<T>
  = default;

  // The same vector in every lane.
  template <typename U>
    requires std::is_same_v<U, T>
  // NOLINTNEXTLINE(google-explicit-constructor)
  TILERAY_VEC_INLINE operator Vec3<Lanes<U>>() const {
    return {x, y, z};
  }
};

using Vec2d = Vec2<double>;
using Vec2f = Vec2<float>;
using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;

template <typename To, typename From>
TILERAY_VEC_INLINE Vec3<To> Convert(const Vec3<From>& v) {
  return {To(v.x), To(v.y), To(v.z)};
}

// Each operator works component by component.
#define TILERAY_VEC_OPERATOR(op)                                             \
  template <typename A, typename B>                                          \
  TILERAY_VEC_INLINE auto operator op(const Vec3<A>& a, const Vec3<B>& b) {  \
    return Vec3<decltype(a.x op b.x)>{a.x op b.x, a.y op b.y, a.z op b.z};   \
  }                                                                          \
  template <typename T>                                                      \
  TILERAY_VEC_INLINE Vec3<T> operator op(const Vec3<T>& a,                   \
                                         const std::type_identity_t<T>& b) { \
    return {a.x op b, a.y op b, a.z op b};                                   \
  }                                                                          \
  template <typename T>                                                      \
  TILERAY_VEC_INLINE Vec3<T> operator op(const std::type_identity_t<T>& a,   \
                                         const Vec3<T>& b) {                 \
    return {a op b.x, a op b.y, a op b.z};                                   \
  }                                                                          \
  template <typename T>                                                      \
  TILERAY_VEC_INLINE Vec3<Lanes<T>> operator op(const Vec3<T>& a,            \
                                                const Lanes<T>& b) {         \
    return {a.x op b, a.y op b, a.z op b};                                   \
  }                                                                          \
  template <typename T, typename B>                                          \
  TILERAY_VEC_INLINE Vec3<T>& operator op## = (Vec3<T> & a, const B& b) {    \
    return a = a op b;                                                       \
  }
TILERAY_VEC_OPERATOR(+)
TILERAY_VEC_OPERATOR(-)
TILERAY_VEC_OPERATOR(*)
TILERAY_VEC_OPERATOR(/)
#undef TILERAY_VEC_OPERATOR

template <typename T>
TILERAY_VEC_INLINE Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

template <typename A, typename B>
TILERAY_VEC_INLINE auto Dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename A, typename B>
TILERAY_VEC_INLINE auto Cross(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3<decltype(a.x * b.x)>{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                                   a.x * b.y - a.y * b.x};
}

// So that one formula serves plain numbers and lanes.
template <typename T>
concept Plain = std::is_arithmetic_v<T>;
inline double Sqrt(double x) { return __builtin_sqrt(x); }
inline float Sqrt(float x) { return __builtin_sqrtf(x); }
template <Plain T>
constexpr T Abs(T x) {
  return x < 0 ? -x : x;
}
template <Plain T>
constexpr T Min(T a, T b) {
  return a < b ? a : b;
}
template <Plain T>
constexpr T Max(T a, T b) {
  return a > b ? a : b;
}

template <typename T>
TILERAY_VEC_INLINE T Length(const Vec3<T>& v) {
  return Sqrt(Dot(v, v));
}

// The zero vector gives NaN.
template <typename T>
TILERAY_VEC_INLINE Vec3<T> Normalize(const Vec3<T>& v) {
  return v * (T(1) / Length(v));
}

template <typename T>
TILERAY_VEC_INLINE Vec3<T> Abs(const Vec3<T>& v) {
  return {Abs(v.x), Abs(v.y), Abs(v.z)};
}
template <typename T>
TILERAY_VEC_INLINE Vec3<T> Min(const Vec3<T>& a, const Vec3<T>& b) {
  return {Min(a.x, b.x), Min(a.y, b.y), Min(a.z, b.z)};
}
template <typename T>
TILERAY_VEC_INLINE Vec3<T> Max(const Vec3<T>& a, const Vec3<T>& b) {
  return {Max(a.x, b.x), Max(a.y, b.y), Max(a.z, b.z)};
}
template <typename T>
TILERAY_VEC_INLINE T MinComponent(const Vec3<T>& v) {
  return Min(Min(v.x, v.y), v.z);
}
template <typename T>
TILERAY_VEC_INLINE T MaxComponent(const Vec3<T>& v) {
  return Max(Max(v.x, v.y), v.z);
}

template <typename T>
TILERAY_VEC_INLINE Vec3<T> Select(const Mask& mask, const Vec3<T>& yes,
                                  const std::type_identity_t<Vec3<T>>& no) {
  return {Select(mask, yes.x, no.x), Select(mask, yes.y, no.y),
          Select(mask, yes.z, no.z)};
}

template <typename T>
TILERAY_VEC_INLINE Vec3<T> GetLane(const Vec3<Lanes<T>>& v, int lane) {
  return {v.x[lane], v.y[lane], v.z[lane]};
}
template <typename T>
TILERAY_VEC_INLINE void SetLane(Vec3<Lanes<T>>& v, int lane,
                                const Vec3<T>& value) {
  v.x.Set(lane, value.x);
  v.y.Set(lane, value.y);
  v.z.Set(lane, value.z);
}

}  // namespace tileray

#endif  // COMMON_MATH_VEC_H_
