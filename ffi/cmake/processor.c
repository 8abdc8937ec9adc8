// Names the processor that the compiler builds for. An error can be read without linking or running.
#if defined(__x86_64__) && !defined(__ILP32__) || defined(_M_X64) && !defined(_M_ARM64EC)
#error pliant_processor=x86_64
#elif defined(__i386__) || defined(_M_IX86)
#error pliant_processor=i686
#elif defined(__aarch64__) && !defined(__ILP32__) || defined(_M_ARM64)
#error pliant_processor=aarch64
#else
#error pliant_processor=other
#endif
