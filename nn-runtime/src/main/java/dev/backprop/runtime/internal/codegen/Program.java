package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The class being generated for one kernel. It is hidden, so it is unloaded with its last use. */
public final class Program {
  static final ClassDesc SELF = ClassDesc.of(Program.class.getPackageName(), "Generated");

  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, CD_Object.arrayType(), CD_int.arrayType(), CD_double.arrayType());

  /** A part takes the kernel's arguments and one more int. */
  static final MethodTypeDesc PART = RUN.insertParameterTypes(RUN.parameterCount(), CD_int);

  /** The bytes of an instruction that calls a method. */
  private static final int CALL_SIZE = 3;

  private final ClassBuilder writer;

  /** For each method, its calls to the Vector API. */
  private final Map<CodeBuilder, Integer> vectorCalls = new HashMap<>();

  private final BitSet written;
  private final Map<String, Consumer<CodeBuilder>> constants = new LinkedHashMap<>();
  private int parts;

  private Program(ClassBuilder writer, BitSet written) {
    this.writer = writer;
    this.written = written;
  }

  /**
   * A compiled kernel.
   *
   * @param writes whether it stores into the array in a given slot of its objects
   */
  public record Compiled(Routine routine, IntPredicate writes) {}

  public static Compiled compile(Target target, Consumer<Code> body) {
    BitSet written = new BitSet();
    byte[] bytes =
        ClassFile.of().build(SELF, writer -> new Program(writer, written).write(target, body));
    try {
      Class<?> generated = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return new Compiled((Routine) generated.getConstructor().newInstance(), written::get);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a generated kernel could not be loaded", e);
    }
  }

  private void write(Target target, Consumer<Code> body) {
    writer
        .withFlags(ClassFile.ACC_FINAL)
        .withInterfaceSymbols(ClassDesc.of(Routine.class.getName()));
    method(
        ClassFile.ACC_PUBLIC,
        INIT_NAME,
        MTD_void,
        out -> out.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void));
    method(ClassFile.ACC_PUBLIC, "run", RUN, out -> body.accept(new Code(this, out, target)));
    method(
        ClassFile.ACC_STATIC,
        CLASS_INIT_NAME,
        MTD_void,
        out -> constants.values().forEach(initialiser -> initialiser.accept(out)));
  }

  /** Adds a static method of the type {@link #PART}, and returns its name. */
  String part(Consumer<CodeBuilder> body) {
    String part = "part" + parts++;
    method(
        ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC,
        part,
        PART,
        out -> {
          body.accept(out);
          assert callsIn(out) <= HotSpot.MAX_PART_CALLS
              : "a part has " + callsIn(out) + " vector operations";
        });
    return part;
  }

  /**
   * Returns the static field that holds a constant vector. Making the vector in place would cost
   * the JIT as much inlining as the operation that uses it, and it inlines only so much in one
   * method.
   */
  String constant(Target target, double value) {
    String field = target.precision() + "_" + Long.toHexString(Double.doubleToRawLongBits(value));
    if (!constants.containsKey(field)) {
      writer.withField(
          field, target.real(), ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
      constants.put(
          field,
          out -> {
            new Code(this, out, target).constant(value).emit();
            out.putstatic(SELF, field, target.real());
          });
    }
    return field;
  }

  void markWritten(int slot) {
    written.set(slot);
  }

  void countVectorCall(CodeBuilder method) {
    vectorCalls.merge(method, 1, Integer::sum);
  }

  private int callsIn(CodeBuilder method) {
    return vectorCalls.getOrDefault(method, 0);
  }

  private void method(int access, String name, MethodTypeDesc type, Consumer<CodeBuilder> body) {
    writer.withMethodBody(
        name,
        type,
        access,
        out -> {
          body.accept(out);
          int calls = callsIn(out);
          for (int size = CALL_SIZE * calls;
              calls > 0 && size < HotSpot.LEAST_VECTOR_METHOD;
              size++) {
            out.nop();
          }
          out.return_();
        });
  }
}
