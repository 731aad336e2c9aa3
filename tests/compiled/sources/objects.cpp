// Exceptions, virtual calls, templates and coroutines, without a header, so that any target compiles them.
// NOLINTBEGIN(bugprone-std-namespace-modification): this stands in for <coroutine>
namespace std {
template <class Result, class...> struct coroutine_traits {
  using promise_type = Result::promise_type;
};
template <class Promise = void> struct coroutine_handle {
  static coroutine_handle from_address(void *address) noexcept { return {address}; }
  operator coroutine_handle<>() const noexcept { return {frame}; }
  void *frame;
};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

float risky(float);

struct Pause {
  static bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Series {
  struct promise_type {
    static Series get_return_object() { return {}; }
    static Pause initial_suspend() { return {}; }
    static Pause final_suspend() noexcept { return {}; }
    Pause yield_value(float value) {
      last = value;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
    float last = 0;
  };
};

Series halves(float start) {
  for (int i = 0; i < 8; i++)
    co_yield start /= 2;
}

struct Shape {
  virtual ~Shape() = default;
  virtual float area() const = 0;
};

struct Disc : Shape {
  explicit Disc(float radius) : radius(radius) {}
  float area() const override { return 3.14159F * radius * radius; }
  float radius;
};

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): as std::max does
template <class Number> const Number &larger(const Number &a, const Number &b) { return a < b ? b : a; }

template <class Step> double repeated(double value, int count, Step step) {
  while (count-- > 0)
    value = step(value);
  return value;
}

double decayed(double start, double rate, int count) {
  return repeated(start, count, [&](double value) { return larger(value * rate, 0.0); });
}

struct Meter {
  ~Meter();
  float reading;
};

float or_fallback(float x) {
  try {
    Meter meter{x};
    return risky(meter.reading) * risky(x * x);
  } catch (int code) {
    return static_cast<float>(code);
  } catch (...) {
    return 0;
  }
}

float total_area(const Shape *const *shapes, int count) {
  static const Disc unit(risky(1));
  thread_local float largest = unit.area();
  float total = 0;
  for (int i = 0; i < count; i++) {
    largest = larger(largest, shapes[i]->area());
    total += dynamic_cast<const Disc *>(shapes[i]) ? largest : 0;
  }
  return total;
}
