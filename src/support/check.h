// The checked build, which the tests use, confirms what the engine otherwise takes on trust.
#pragma once

#ifdef IRLENS_CHECKED
#undef NDEBUG
enum { IS_CHECKED = 1 };
#else
enum { IS_CHECKED = 0 };
#endif

#include <assert.h>

// The condition is compiled in every build, but evaluated only in the checked one.
#ifdef IRLENS_CHECKED
#define CHECK(condition) assert(condition)
#else
#define CHECK(condition) ((void)(IS_CHECKED && (condition)))
#endif
