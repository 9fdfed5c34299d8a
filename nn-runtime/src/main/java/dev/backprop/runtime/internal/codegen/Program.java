package dev.backprop.runtime.internal.codegen;

import java.lang.invoke.MethodHandles;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** The class being generated for one kernel. It is hidden, so it is unloaded with its last use. */
public final class Program {
  static final Type SELF = Type.getObjectType("dev/backprop/runtime/internal/codegen/Generated");

  private static final Type OBJECT = Type.getType(Object.class);
  private static final Method CONSTRUCTOR = new Method("<init>", "()V");

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private final BitSet written = new BitSet();
  private final Map<String, Consumer<GeneratorAdapter>> constants = new LinkedHashMap<>();
  private int parts;

  private Program() {}

  /**
   * A compiled kernel.
   *
   * @param writes whether it stores into the array in a given slot of its objects
   */
  public record Compiled(Routine routine, IntPredicate writes) {}

  public static Compiled compile(Target target, Consumer<Code> body) {
    return new Program().define(target, body);
  }

  private Compiled define(Target target, Consumer<Code> body) {
    writer.visit(
        Opcodes.V25,
        Opcodes.ACC_FINAL,
        SELF.getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {Type.getInternalName(Routine.class)});
    method(
        Opcodes.ACC_PUBLIC,
        CONSTRUCTOR,
        out -> {
          out.loadThis();
          out.invokeConstructor(OBJECT, CONSTRUCTOR);
        });
    method(
        Opcodes.ACC_PUBLIC,
        new Method("run", "([Ljava/lang/Object;[I[D)V"),
        out -> body.accept(new Code(this, out, target)));
    method(
        Opcodes.ACC_STATIC,
        new Method("<clinit>", "()V"),
        out -> constants.values().forEach(initialiser -> initialiser.accept(out)));
    writer.visitEnd();
    try {
      Class<?> generated =
          MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
      return new Compiled((Routine) generated.getConstructor().newInstance(), written::get);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a generated kernel could not be loaded", e);
    }
  }

  /** Adds a static method that takes the kernel's arguments and one more int. */
  Method part(Consumer<GeneratorAdapter> body) {
    Method part = new Method("part" + parts++, "([Ljava/lang/Object;[I[DI)V");
    int calls = method(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, part, body);
    assert calls <= HotSpot.MAX_PART_CALLS : "a part has " + calls + " vector operations";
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
      writer
          .visitField(
              Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL,
              field,
              target.real().getDescriptor(),
              null,
              null)
          .visitEnd();
      constants.put(
          field,
          out -> {
            new Code(this, out, target).constant(value).emit();
            out.putStatic(SELF, field, target.real());
          });
    }
    return field;
  }

  void markWritten(int slot) {
    written.set(slot);
  }

  /** Returns the number of calls that the method makes to the Vector API. */
  private int method(int access, Method method, Consumer<GeneratorAdapter> body) {
    int[] calls = {0};
    CodeSizeEvaluator counter =
        new CodeSizeEvaluator(
            Opcodes.ASM9,
            writer.visitMethod(access, method.getName(), method.getDescriptor(), null, null)) {
          @Override
          public void visitMethodInsn(
              int opcode, String owner, String name, String descriptor, boolean isInterface) {
            calls[0] += owner.startsWith("jdk/incubator/") ? 1 : 0;
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
          }
        };
    GeneratorAdapter out = new GeneratorAdapter(access, method, counter);
    out.visitCode();
    body.accept(out);
    while (calls[0] > 0 && counter.getMinSize() < HotSpot.LEAST_VECTOR_METHOD) {
      out.visitInsn(Opcodes.NOP);
    }
    out.returnValue();
    out.endMethod();
    return calls[0];
  }
}
