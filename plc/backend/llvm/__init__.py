"""From the IR to native code, through LLVM's text form."""
