// A plugin for clang-tidy, which scripts/lint builds. clang-tidy reports nothing in system headers,
// yet walks through them, and for that reads all of a precompiled header. With MLIR's, that takes
// ten times as long as compiling the file. This confines its walk to our own declarations.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class OwnCode final : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext &context) override {
    std::vector<clang::Decl *> own;
    for (clang::Decl *declaration : context.getTranslationUnitDecl()->decls())
      if (clang::SourceLocation place = declaration->getLocation();
          place.isValid() && !context.getSourceManager().isInSystemHeader(place))
        own.push_back(declaration);
    context.setTraversalScope(own);
  }
};

class Plugin final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return std::make_unique<OwnCode>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<Plugin> registration("own-code", "Skips system headers");

} // namespace
