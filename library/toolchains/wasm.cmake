# WebAssembly, with Debian's clang and wasi-libc. For the WASI SDK, set CC and WASI_SYSROOT.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
if(NOT DEFINED ENV{WASI_SYSROOT})
    set(CMAKE_C_COMPILER clang)
    set(ENV{WASI_SYSROOT} /usr)
endif()
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "--sysroot=$ENV{WASI_SYSROOT} -mbulk-memory -mnontrapping-fptoint -msign-ext")
# Placed first, a stack that overflows traps, instead of running into the data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=1048576")
