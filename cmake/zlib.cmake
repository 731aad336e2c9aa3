# The prefix keeps this copy apart from any zlib that a program links besides.
set(zlib_definitions Z_PREFIX ZLIB_CONST NO_GZIP)
set(zlib_files adler32 deflate inffast inflate inftrees trees zutil)
list(TRANSFORM zlib_files REPLACE "(.+)" "${IRLENS_ZLIB}/\\1.c")

add_library(zlib OBJECT ${zlib_files})
set_target_properties(zlib PROPERTIES C_STANDARD 17) # C23 has dropped its style of definitions
target_compile_definitions(zlib PRIVATE ${zlib_definitions})
target_compile_options(zlib PRIVATE -w -fno-sanitize=undefined)
