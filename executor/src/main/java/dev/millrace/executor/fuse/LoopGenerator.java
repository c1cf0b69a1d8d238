package dev.millrace.executor.fuse;

import java.lang.invoke.MethodHandles;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the class of a {@link Loop}. Its one method fetches arrays and constants into local variables, and then runs the
 * steps for each row. Each step keeps its result in a variable of its own.
 */
final class LoopGenerator {
    private static final String CLASS_NAME = Type.getInternalName(Loop.class) + "Generated";
    private static final String OBJECT = Type.getInternalName(Object.class);

    /** The method's variables. Those of the steps follow: two slots for a result and one for an array. */
    private static final int ARRAYS = 1;

    private static final int CONSTANTS = 2;
    private static final int COUNT = 3;
    private static final int ROW = 4;
    private static final int SELECTED = 5;
    private static final int FIRST_OF_STEPS = 6;
    private static final int SLOTS_PER_STEP = 3;

    private static final int SIGN_SHIFT = Long.SIZE - 1;
    private static final int WORD_SHIFT = 6;

    private final Shape shape;
    private final MethodVisitor method;

    private LoopGenerator(Shape shape, MethodVisitor method) {
        this.shape = shape;
        this.method = method;
    }

    /** Null where the JVM lets no class be defined, as in a native image. */
    static @Nullable Loop generate(Shape shape) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        String[] interfaces = {Type.getInternalName(Loop.class)};
        writer.visit(Opcodes.V17, Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, CLASS_NAME, null, OBJECT, interfaces);
        writeConstructor(writer.visitMethod(0, "<init>", "()V", null, null));
        new LoopGenerator(shape, writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "([Ljava/lang/Object;[JI)I", null, null))
                .writeRun();
        try {
            Class<?> hidden = MethodHandles.lookup()
                    .defineHiddenClass(writer.toByteArray(), true)
                    .lookupClass();
            return (Loop) hidden.getDeclaredConstructor().newInstance();
        } catch (UnsupportedOperationException | SecurityException e) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a generated loop cannot be instantiated", e);
        }
    }

    private static void writeConstructor(MethodVisitor constructor) {
        constructor.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        constructor.visitInsn(Opcodes.RETURN);
        constructor.visitMaxs(0, 0);
    }

    private void writeRun() {
        IntStream.range(0, shape.size()).forEach(this::beforeLoop);
        for (int variable : new int[] {ROW, SELECTED}) {
            method.visitInsn(Opcodes.ICONST_0);
            method.visitVarInsn(Opcodes.ISTORE, variable);
        }
        Label test = new Label();
        Label end = new Label();
        method.visitLabel(test);
        method.visitVarInsn(Opcodes.ILOAD, ROW);
        method.visitVarInsn(Opcodes.ILOAD, COUNT);
        method.visitJumpInsn(Opcodes.IF_ICMPGE, end);
        IntStream.range(0, shape.size()).forEach(this::inLoop);
        method.visitIincInsn(ROW, 1);
        method.visitJumpInsn(Opcodes.GOTO, test);
        method.visitLabel(end);
        for (int step = 0; step < shape.size(); step++) {
            if (shape.step(step) == Step.TOTAL) {
                loadArray(step);
                method.visitInsn(Opcodes.ICONST_0);
                addToElement(step);
            }
        }
        method.visitVarInsn(Opcodes.ILOAD, SELECTED);
        method.visitInsn(Opcodes.IRETURN);
        method.visitMaxs(0, 0);
    }

    private void beforeLoop(int step) {
        switch (shape.step(step)) {
            case CONSTANT -> {
                method.visitVarInsn(Opcodes.ALOAD, CONSTANTS);
                method.visitLdcInsn(shape.operand(step, 0));
                method.visitInsn(Opcodes.LALOAD);
                method.visitVarInsn(Opcodes.LSTORE, result(step));
            }
            case READ_BYTE -> fetchArray(step, byte[].class);
            case READ_CHAR -> fetchArray(step, char[].class);
            case LISTED, READ_INT, WRITE_INT, SELECT, SELECT_FEW -> fetchArray(step, int[].class);
            case READ_LONG, WRITE_LONG, ACCUMULATE -> fetchArray(step, long[].class);
            case TOTAL -> {
                fetchArray(step, long[].class);
                method.visitInsn(Opcodes.LCONST_0);
                method.visitVarInsn(Opcodes.LSTORE, result(step));
            }
            default -> {}
        }
    }

    private void inLoop(int step) {
        switch (shape.step(step)) {
            case CONSTANT -> {}
            case ADJACENT, LISTED, INDEX -> {
                index(step);
                method.visitVarInsn(Opcodes.ISTORE, result(step));
            }
            case READ_BYTE, READ_CHAR, READ_INT, READ_LONG -> {
                read(step);
                method.visitVarInsn(Opcodes.LSTORE, result(step));
            }
            case WRITE_INT, WRITE_LONG, ACCUMULATE, TOTAL, SELECT, SELECT_FEW -> output(step);
            default -> {
                loadLong(step, 0);
                compute(step);
                method.visitVarInsn(Opcodes.LSTORE, result(step));
            }
        }
    }

    private void index(int step) {
        if (shape.step(step) == Step.LISTED) {
            loadArray(step);
            method.visitVarInsn(Opcodes.ILOAD, ROW);
            method.visitInsn(Opcodes.IALOAD);
            return;
        }
        loadLong(step, 0);
        method.visitInsn(Opcodes.L2I);
        if (shape.step(step) == Step.ADJACENT) {
            method.visitVarInsn(Opcodes.ILOAD, ROW);
            method.visitInsn(Opcodes.IADD);
        }
    }

    private void read(int step) {
        loadArray(step);
        method.visitVarInsn(Opcodes.ILOAD, result(shape.operand(step, 1)));
        switch (shape.step(step)) {
            case READ_BYTE -> {
                method.visitInsn(Opcodes.BALOAD);
                method.visitLdcInsn(0xFF);
                instructions(Opcodes.IAND, Opcodes.I2L);
            }
            case READ_CHAR -> instructions(Opcodes.CALOAD, Opcodes.I2L);
            case READ_INT -> instructions(Opcodes.IALOAD, Opcodes.I2L);
            default -> method.visitInsn(Opcodes.LALOAD);
        }
    }

    /** The first operand is on the stack. */
    private void compute(int step) {
        switch (shape.step(step)) {
            case WORD -> withConstant(WORD_SHIFT, Opcodes.LUSHR);
            case SIGN -> withConstant(SIGN_SHIFT, Opcodes.LSHR);
            case NOT -> withConstant(-1L, Opcodes.LXOR);
            case SHIFT_LEFT -> withSecond(step, Opcodes.L2I, Opcodes.LSHL);
            case ADD -> withSecond(step, Opcodes.LADD);
            case SUBTRACT -> withSecond(step, Opcodes.LSUB);
            case MULTIPLY -> withSecond(step, Opcodes.LMUL);
            case AND -> withSecond(step, Opcodes.LAND);
            case OR -> withSecond(step, Opcodes.LOR);

            default -> throw new IllegalArgumentException(shape.step(step) + " computes nothing");
        }
    }

    private void output(int step) {
        switch (shape.step(step)) {
            case TOTAL -> {
                method.visitVarInsn(Opcodes.LLOAD, result(step));
                withSecond(step, Opcodes.LADD);
                method.visitVarInsn(Opcodes.LSTORE, result(step));
            }
            case ACCUMULATE -> {
                loadArray(step);
                method.visitVarInsn(Opcodes.ILOAD, result(shape.operand(step, 1)));
                addToElement(shape.operand(step, 2));
            }
            case SELECT -> select(step);
            case SELECT_FEW -> selectByBranch(step);
            default -> {
                loadArray(step);
                method.visitVarInsn(Opcodes.ILOAD, ROW);
                if (shape.step(step) == Step.WRITE_INT) {
                    withSecond(step, Opcodes.L2I, Opcodes.IASTORE);
                } else {
                    withSecond(step, Opcodes.LASTORE);
                }
            }
        }
    }

    /** The position is always stored, and then counted or not. */
    private void select(int step) {
        storePosition(step);
        method.visitVarInsn(Opcodes.ILOAD, SELECTED);
        loadLong(step, 1);
        withConstant(SIGN_SHIFT, Opcodes.LUSHR);
        instructions(Opcodes.L2I, Opcodes.IADD);
        method.visitVarInsn(Opcodes.ISTORE, SELECTED);
    }

    private void selectByBranch(int step) {
        Label passedOver = new Label();
        loadLong(step, 1);
        instructions(Opcodes.LCONST_0, Opcodes.LCMP);
        method.visitJumpInsn(Opcodes.IFGE, passedOver);
        storePosition(step);
        method.visitIincInsn(SELECTED, 1);
        method.visitLabel(passedOver);
    }

    private void storePosition(int step) {
        loadArray(step);
        method.visitVarInsn(Opcodes.ILOAD, SELECTED);
        method.visitVarInsn(Opcodes.ILOAD, ROW);
        method.visitInsn(Opcodes.IASTORE);
    }

    /** Adds a step's result to the element whose array and index are on the stack. */
    private void addToElement(int step) {
        instructions(Opcodes.DUP2, Opcodes.LALOAD);
        method.visitVarInsn(Opcodes.LLOAD, result(step));
        instructions(Opcodes.LADD, Opcodes.LASTORE);
    }

    private void withConstant(Object constant, int opcode) {
        method.visitLdcInsn(constant);
        method.visitInsn(opcode);
    }

    private void withSecond(int step, int... opcodes) {
        loadLong(step, 1);
        instructions(opcodes);
    }

    private void instructions(int... opcodes) {
        for (int opcode : opcodes) {
            method.visitInsn(opcode);
        }
    }

    private void fetchArray(int step, Class<?> type) {
        method.visitVarInsn(Opcodes.ALOAD, ARRAYS);
        method.visitLdcInsn(shape.operand(step, 0));
        method.visitInsn(Opcodes.AALOAD);
        method.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(type));
        method.visitVarInsn(Opcodes.ASTORE, result(step) + 2);
    }

    private void loadArray(int step) {
        method.visitVarInsn(Opcodes.ALOAD, result(step) + 2);
    }

    private void loadLong(int step, int position) {
        method.visitVarInsn(Opcodes.LLOAD, result(shape.operand(step, position)));
    }

    private static int result(int step) {
        return FIRST_OF_STEPS + SLOTS_PER_STEP * step;
    }
}
