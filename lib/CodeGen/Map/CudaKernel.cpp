// The elements are cut into segments of equal length. The threads of a segment stride through it,
// four adjacent elements at a time, and each leaves four partial sums for a summed output. Without
// such outputs there is one segment, and a thread takes one step.
//
// Every parameter is 64 bits wide: the number of threads; the threads of a segment, and its
// reciprocal; the length of a segment; whether segments start at multiples of four; a size and a
// reciprocal for each dimension; for each input a pointer, whether it has all the elements, and a
// stride for each dimension; and a pointer for each output.
#include "Kernel.h"

#include "CodeGen/Scalar/Formulas.h"
#include "CodeGen/Targets/Cuda.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

namespace sparse_mlir::compiler {
namespace {

class CudaKernelEmitter final : CudaTarget {
public:
  CudaKernelEmitter(llvm::Module &module, const KernelBody &body)
      : CudaTarget(module,
                   5 + 2 * body.rank + body.inputs.size() * (2 + body.rank) + body.outputs.size()),
        body_(body) {}

  void emit() {
    llvm::Value *threadCount = parameter();
    Divisor segmentThreads = {parameter(), parameter()};
    llvm::Value *length = parameter();
    llvm::Value *isAligned = CreateIsNotNull(parameter());
    readOperands();

    llvm::Value *thread = threadIndex();
    llvm::Value *own = CreateMul(thread, getInt64(kLanes));
    ifThen(CreateICmpSLT(thread, threadCount), [&] {
      if (llvm::all_of(body_.outputs, [](const auto &output) { return output.summedTo < 0; })) {
        step(own, CreateSub(length, own), isAligned);
        return;
      }
      auto [segment, member] = divide(thread, segmentThreads);
      SmallVector<Lanes> sums =
          sumSteps(CreateMul(segment, length), CreateMul(member, getInt64(kLanes)),
                   CreateMul(segmentThreads.value, getInt64(kLanes)), length, isAligned);
      for (auto [output, array, sum] : llvm::zip(body_.outputs, outputs_, sums))
        if (output.summedTo >= 0)
          CreateAlignedStore(toStorage(*this, sum), address(array, sum.dtype, own),
                             alignment(sum.dtype));
    });
    CreateRetVoid();
  }

private:
  struct Divisor {
    llvm::Value *value, *reciprocal;
  };
  struct Input {
    llvm::Value *array, *isWhole;
    SmallVector<llvm::Value *> strides;
  };

  llvm::Value *parameter() { return function_->getArg(parametersRead_++); }
  llvm::Value *pointerParameter() { return toPointer(parameter()); }

  llvm::Value *address(llvm::Value *array, DType dtype, llvm::Value *index) {
    return CreateGEP(llvm::ArrayType::get(getInt8Ty(), sizeOf(dtype)), array, index);
  }

  void readOperands() {
    for (int axis = 0; axis < body_.rank; ++axis)
      sizes_.push_back({parameter(), parameter()});
    inputs_.resize(body_.inputs.size());
    for (Input &input : inputs_) {
      input.array = pointerParameter();
      input.isWhole = CreateIsNotNull(parameter());
      for (int axis = 0; axis < body_.rank; ++axis)
        input.strides.push_back(parameter());
    }
    for (size_t output = 0; output < body_.outputs.size(); ++output)
      outputs_.push_back(pointerParameter());
  }

  /// The quotient and the remainder, in the type of `x`, which must hold the divisor. The estimate
  /// from the reciprocal is at most one too low.
  std::pair<llvm::Value *, llvm::Value *> divide(llvm::Value *x, Divisor divisor) {
    llvm::Type *type = x->getType();
    unsigned bits = type->getIntegerBitWidth();
    llvm::Type *wide = getIntNTy(2 * bits);
    divisor = {CreateTrunc(divisor.value, type),
               CreateTrunc(CreateLShr(divisor.reciprocal, 64 - bits), type)};
    llvm::Value *product = CreateMul(CreateZExt(x, wide), CreateZExt(divisor.reciprocal, wide));
    llvm::Value *quotient = CreateTrunc(CreateLShr(product, bits), type);
    llvm::Value *rest = CreateSub(x, CreateMul(quotient, divisor.value));
    llvm::Value *isLow = CreateICmpUGE(rest, divisor.value);
    return {CreateAdd(quotient, CreateZExt(isLow, type)),
            CreateSelect(isLow, CreateSub(rest, divisor.value), rest)};
  }

  /// The position in each dimension of the element with the row-major `index`.
  SmallVector<llvm::Value *> coordinatesOf(llvm::Value *index) {
    SmallVector<llvm::Value *> coordinates(body_.rank, index);
    for (int axis = body_.rank - 1; axis > 0; --axis)
      std::tie(coordinates[axis - 1], coordinates[axis]) = divide(coordinates[axis], sizes_[axis]);
    return coordinates;
  }

  /// Calls `body` with each number of a lane's element, and its position in a stored vector.
  void forEachPart(DType dtype, unsigned lane, llvm::Value *element,
                   function_ref<void(llvm::Value *, unsigned)> body) {
    unsigned parts = isComplex(dtype) ? 2 : 1;
    for (unsigned part = 0; part < parts; ++part)
      body(CreateConstGEP1_32(storageType(*this, dtype), element, part), lane * parts + part);
  }

  llvm::Value *addressAt(unsigned input, ArrayRef<llvm::Value *> coordinates) {
    llvm::Type *type = coordinates.empty() ? getInt64Ty() : coordinates.front()->getType();
    llvm::Value *offset = llvm::ConstantInt::get(type, 0);
    for (auto [coordinate, stride] : llvm::zip(coordinates, inputs_[input].strides))
      offset = CreateAdd(offset, CreateMul(coordinate, CreateTrunc(stride, type)));
    return address(inputs_[input].array, body_.inputs[input].dtype,
                   CreateZExt(offset, getInt64Ty()));
  }

  /// Fills the first lanes, one for each address.
  llvm::Value *gather(DType dtype, ArrayRef<llvm::Value *> addresses) {
    llvm::Value *stored = llvm::PoisonValue::get(storageVector(*this, dtype));
    for (auto [lane, element] : llvm::enumerate(addresses))
      forEachPart(dtype, lane, element, [&](llvm::Value *at, unsigned slot) {
        stored = CreateInsertElement(stored, CreateLoad(storageType(*this, dtype), at), slot);
      });
    return stored;
  }

  llvm::Value *loadVector(DType dtype, llvm::Value *first) {
    return CreateAlignedLoad(storageVector(*this, dtype), first, alignment(dtype));
  }

  /// A structure with a field for each input, which is unset for a uniform one.
  llvm::Value *forEachInput(function_ref<llvm::Value *(unsigned, DType)> field) {
    auto types = llvm::map_to_vector(body_.inputs, [&](const auto &input) -> llvm::Type * {
      return storageVector(*this, input.dtype);
    });
    llvm::Value *fields = llvm::PoisonValue::get(llvm::StructType::get(Context, types));
    for (auto [index, input] : llvm::enumerate(body_.inputs))
      if (!input.isUniform)
        fields = CreateInsertValue(fields, field(index, input.dtype), index);
    return fields;
  }

  /// All loads come before any use, so that they are in flight together.
  llvm::Value *loadAnywhere(ArrayRef<llvm::Value *> indices, Mask isFull) {
    auto positions =
        llvm::map_to_vector(indices, [&](llvm::Value *index) { return coordinatesOf(index); });
    return forEachInput([&](unsigned input, DType dtype) {
      auto whole = [&] {
        return loadVector(dtype, address(inputs_[input].array, dtype, indices[0]));
      };
      auto each = [&] {
        return gather(dtype, llvm::map_to_vector(positions, [&](const auto &coordinates) {
                        return addressAt(input, coordinates);
                      }));
      };
      return ifThenElse(CreateAnd(isFull, inputs_[input].isWhole), whole, each);
    });
  }

  /// The same for lanes that are an aligned part of one row, with numbers that fit 32 bits. An
  /// input then has a vector for them, or one element for all. Any more arithmetic would take
  /// longer than the loads do.
  llvm::Value *loadInOneRow(llvm::Value *first) {
    SmallVector<llvm::Value *> coordinates = coordinatesOf(CreateTrunc(first, getInt32Ty()));
    auto isRepeated = [&](unsigned input) { return CreateIsNull(inputs_[input].strides.back()); };
    SmallVector<llvm::Value *> elements(inputs_.size());
    llvm::Value *vectors = forEachInput([&](unsigned input, DType dtype) {
      llvm::Value *at = addressAt(input, coordinates);
      auto nothing = [&] { return llvm::PoisonValue::get(storageVector(*this, dtype)); };
      elements[input] = ifThenElse(isRepeated(input), [&] { return gather(dtype, at); }, nothing);
      return ifThenElse(isRepeated(input), nothing, [&] { return loadVector(dtype, at); });
    });
    return forEachInput([&](unsigned input, DType dtype) {
      SmallVector<int> slots;
      for (int parts = isComplex(dtype) ? 2 : 1, slot = 0; slot < parts * int{kLanes}; ++slot)
        slots.push_back(slot % parts);
      return CreateSelect(isRepeated(input), CreateShuffleVector(elements[input], slots),
                          CreateExtractValue(vectors, input));
    });
  }

  /// Of each lane's element. Lanes past the end repeat the last.
  SmallVector<llvm::Value *> indicesOf(llvm::Value *first, llvm::Value *left) {
    // Few steps need these, and the optimiser would keep all that follows from them in registers.
    auto hide = [&](llvm::Value *value) {
      auto *type = llvm::FunctionType::get(getInt64Ty(), getInt64Ty(), false);
      return CreateCall(llvm::InlineAsm::get(type, "", "=l,0", true), value);
    };
    SmallVector<llvm::Value *> indices = {hide(first)};
    llvm::Value *last = CreateSub(hide(left), getInt64(1));
    for (unsigned lane = 1; lane < kLanes; ++lane)
      indices.push_back(CreateAdd(
          indices[0], CreateBinaryIntrinsic(llvm::Intrinsic::smin, getInt64(lane), last)));
    return indices;
  }

  Mask isInOneRow(llvm::Value *first, Mask isFull) {
    llvm::Value *bits = first;
    for (const Divisor &size : sizes_)
      bits = CreateOr(bits, size.value);
    return CreateAnd({isFull, CreateIsNull(CreateAnd(sizes_.back().value, kLanes - 1)),
                      CreateIsNull(CreateLShr(bits, 32))});
  }

  /// Computes the elements from `first` on, of which `left` (at least 1) exist, and writes the
  /// outputs that are not summed.
  SmallVector<Lanes, 4> step(llvm::Value *first, llvm::Value *left, Mask isAligned) {
    Mask isFull = CreateAnd(isAligned, CreateICmpSGE(left, getInt64(kLanes)));
    auto anywhere = [&] { return loadAnywhere(indicesOf(first, left), isFull); };
    llvm::Value *loaded =
        body_.rank < 2
            ? anywhere()
            : ifThenElse(isInOneRow(first, isFull), [&] { return loadInOneRow(first); }, anywhere);
    SmallVector<Lanes> values;
    for (auto [index, input] : llvm::enumerate(body_.inputs))
      values.push_back(input.isUniform
                           ? loadSplat(*this, input.dtype, inputs_[index].array)
                           : fromStorage(*this, input.dtype, CreateExtractValue(loaded, index)));

    SmallVector<Lanes, 4> results = body_.emit(*this, values);
    for (auto [output, array, result] : llvm::zip(body_.outputs, outputs_, results))
      if (output.summedTo < 0)
        store(array, result, first, left, isFull);
    return results;
  }

  void store(llvm::Value *array, Lanes lanes, llvm::Value *first, llvm::Value *left, Mask isFull) {
    llvm::Value *stored = toStorage(*this, lanes);
    auto each = [&] {
      SmallVector<llvm::Value *> indices = indicesOf(first, left);
      for (unsigned lane = 0; lane < kLanes; ++lane)
        forEachPart(lanes.dtype, lane, address(array, lanes.dtype, indices[lane]),
                    [&](llvm::Value *at, unsigned slot) {
                      CreateStore(CreateExtractElement(stored, slot), at);
                    });
      return nullptr;
    };
    ifThenElse(
        isFull,
        [&] {
          return CreateAlignedStore(stored, address(array, lanes.dtype, first),
                                    alignment(lanes.dtype));
        },
        each);
  }

  /// Steps through `[offset, length)` of the segment at `start`, and gives each output's sums.
  SmallVector<Lanes> sumSteps(llvm::Value *start, llvm::Value *offset, llvm::Value *stride,
                              llvm::Value *length, Mask isAligned) {
    llvm::BasicBlock *before = GetInsertBlock();
    llvm::BasicBlock *head = newBlock();
    llvm::BasicBlock *loop = newBlock();
    llvm::BasicBlock *after = newBlock();
    CreateBr(head);
    SetInsertPoint(head);
    auto carry = [&](llvm::Value *initial) {
      llvm::PHINode *phi = CreatePHI(initial->getType(), 2);
      phi->addIncoming(initial, before);
      return phi;
    };
    llvm::PHINode *position = carry(offset);
    auto carried = llvm::map_to_vector(body_.outputs, [&](const KernelBody::Output &output) {
      return carry(llvm::Constant::getNullValue(storageVector(*this, output.dtype)));
    });
    SmallVector<Lanes> sums;
    for (auto [output, phi] : llvm::zip(body_.outputs, carried))
      sums.push_back(fromStorage(*this, output.dtype, phi));
    CreateCondBr(CreateICmpSLT(position, length), loop, after);

    SetInsertPoint(loop);
    llvm::Value *left = CreateSub(length, position);
    SmallVector<Lanes, 4> results = step(CreateAdd(start, position), left, isAligned);
    Mask exists =
        CreateICmpSLT(llvm::ConstantDataVector::get(Context, ArrayRef<uint64_t>{0, 1, 2, 3}),
                      CreateVectorSplat(kLanes, left));
    for (auto [phi, sum, result] : llvm::zip(carried, sums, results))
      phi->addIncoming(toStorage(*this, choose(*this, exists, emitSum(*this, sum, result), sum)),
                       GetInsertBlock());
    position->addIncoming(CreateAdd(position, stride), GetInsertBlock());
    CreateBr(head);
    SetInsertPoint(after);
    return sums;
  }

  const KernelBody &body_;
  unsigned parametersRead_ = 0;
  SmallVector<Divisor> sizes_;
  SmallVector<Input> inputs_;
  SmallVector<llvm::Value *> outputs_;
};

} // namespace

std::string emitCudaKernel(const KernelBody &body) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  CudaKernelEmitter(module, body).emit();
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace sparse_mlir::compiler
