sparse_add_compiler_library(SparseExecution
  SparseConversion SparseAutodiff
  MLIRParser MLIRSCFToControlFlow MLIRArithToLLVM MLIRControlFlowToLLVM MLIRFuncToLLVM
  MLIRReconcileUnrealizedCasts MLIRBuiltinToLLVMIRTranslation MLIRLLVMToLLVMIRTranslation)
# Only generated code calls SLEEF, so the linker sees no need for it.
target_link_libraries(SparseExecution PRIVATE
  -Wl,--push-state,--no-as-needed PkgConfig::Sleef -Wl,--pop-state)
