// Each record here makes two ops: one of `sparse`, on any values, and one of `plan`, on tensors.
// The `Elementwise.td` of each dialect defines the classes, and then includes this file.
//
// The second argument names the element types that the op takes (`Domain` in `Traits.h`), and the
// last but one the result's (`Yields`). `HandWritten` names a kernel for when the op stands alone.

def AddOp : BinaryOp<"add", "All", "`x + y`", [Cheap]>, HandWritten<"add"> {
  let description = [{
    Two sparse operands give the union of their patterns. Sparse and dense give, by the result
    type, a bias on the stored entries or the dense sum.
  }];
}
def SubtractOp : BinaryOp<"subtract", "Numbers", "`x - y`, with the patterns of `add`", [Cheap]>;
def MultiplyOp : BinaryOp<"multiply", "All", "`x * y`", [Cheap]> {
  let description = "Two sparse operands give the intersection. An absent factor gives 0, even against NaN.";
}
def DivideOp : BinaryOp<"divide", "All", "`x / y`", [Dividing]>, HandWritten<"divide"> {
  let description = [{
    A sparse `x` keeps its pattern, and is divided by 0 where a sparse `y` stores nothing. Integers
    truncate, and fail on a divisor of 0.
  }];
}
def PowOp : BinaryOp<"pow", "Numbers", "`x` to the power `y`">;
def MaximumOp : BinaryOp<"maximum", "Ordered", "The larger operand, or NaN if either is", [Cheap]>;
def MinimumOp : BinaryOp<"minimum", "Ordered", "The smaller operand, or NaN if either is", [Cheap]>;
def CompareOp : BinaryOp<"compare", "All", "`x predicate y`", [Cheap],
                         (ins Choice<["eq", "ne", "lt", "le", "gt", "ge"]>:$predicate), "Flag">;
def SelectOp : BinaryOp<"select", "All", "`x` where `condition` holds, else `y`", [Cheap], (ins),
                        "Same", 3>;
def Atan2Op : BinaryOp<"atan2", "Floats", "The angle of the point `(x, y)`, with the gradient 0 at the origin"> {
  string operandNames = "%y, %x";
}
def ClampOp : ClampingOp<"clamp", "Ordered", "`minimum(maximum(x, low), high)`", [Cheap]> {
  let description = "On a bound `x` shares the gradient with it, or gets none if both bounds are numbers.";
}

def AbsOp : UnaryOp<"abs", "All", "Magnitude", [Cheap], (ins), "Real">;
def NegateOp : UnaryOp<"negate", "Numbers", "`-x`", [Cheap]>;
def SignOp : UnaryOp<"sign", "All", "`x / abs(x)`, or 0 for 0">;
def SquareOp : UnaryOp<"square", "All", "`x * x`", [Cheap]>;
def SqrtOp : UnaryOp<"sqrt", "Inexact", "Square root">;
def RsqrtOp : UnaryOp<"rsqrt", "Inexact", "`1 / sqrt(x)`">;
def ExpOp : UnaryOp<"exp", "Inexact", "Exponential">;
def Expm1Op : UnaryOp<"expm1", "Inexact", "`exp(x) - 1`, accurate near 0">;
def LogOp : UnaryOp<"log", "Inexact", "Natural logarithm">;
def Log1pOp : UnaryOp<"log1p", "Inexact", "`log(1 + x)`, accurate near 0">;
def SinOp : UnaryOp<"sin", "Inexact", "Sine">;
def CosOp : UnaryOp<"cos", "Inexact", "Cosine">;
def TanOp : UnaryOp<"tan", "Inexact", "Tangent">;
def AsinOp : UnaryOp<"asin", "Inexact", "Inverse sine">;
def AcosOp : UnaryOp<"acos", "Inexact", "Inverse cosine">;
def AtanOp : UnaryOp<"atan", "Inexact", "Inverse tangent">;
def SinhOp : UnaryOp<"sinh", "Inexact", "Hyperbolic sine">;
def CoshOp : UnaryOp<"cosh", "Inexact", "Hyperbolic cosine">;
def TanhOp : UnaryOp<"tanh", "Inexact", "Hyperbolic tangent">;
def AsinhOp : UnaryOp<"asinh", "Inexact", "Inverse hyperbolic sine">;
def AcoshOp : UnaryOp<"acosh", "Inexact", "Inverse hyperbolic cosine">;
def AtanhOp : UnaryOp<"atanh", "Inexact", "Inverse hyperbolic tangent">;
def ErfOp : UnaryOp<"erf", "Floats", "The error function">;
def SigmoidOp : UnaryOp<"sigmoid", "Inexact", "`1 / (1 + exp(-x))`", [Cheap]>;
def ReluOp : UnaryOp<"relu", "Ordered", "`maximum(x, 0)`", [Cheap]>;
def Relu6Op : UnaryOp<"relu6", "Ordered", "`x` clamped to [0, 6]">;
def LeakyReluOp : UnaryOp<"leaky_relu", "Floats", "`x` if positive, else `slope * x`", [Cheap],
                          (ins Number<"0.01">:$slope)>;
def EluOp : UnaryOp<"elu", "Floats", "`x` if positive, else `alpha * expm1(x)`", [],
                    (ins Number<"1.0">:$alpha)>;
def GeluOp : UnaryOp<"gelu", "Floats", "`x` times the standard normal distribution function of `x`", [],
                     (ins UnitAttr:$approximate)> {
  let description = "`approximate` picks `x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))`.";
}
def SoftplusOp : UnaryOp<"softplus", "Floats", "`log(1 + exp(x))`, without overflow">;
def FloorOp : UnaryOp<"floor", "Ordered", "Rounds down">;
def CeilOp : UnaryOp<"ceil", "Ordered", "Rounds up">;
def RoundOp : UnaryOp<"round", "Ordered", "Rounds to the nearest integer, halves to even">;
def ConjOp : UnaryOp<"conj", "All", "Complex conjugate">;
def RealOp : UnaryOp<"real", "All", "Real part", [], (ins), "Real">;
def ImagOp : UnaryOp<"imag", "All", "Imaginary part", [], (ins), "Real">;
def IsNanOp : UnaryOp<"isnan", "All", "Whether `x` is NaN", [], (ins), "Flag">;
