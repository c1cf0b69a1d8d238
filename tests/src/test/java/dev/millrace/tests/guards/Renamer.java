package dev.millrace.tests.guards;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Renames a member wherever one of H2's classes declares or uses it, as a later release might. */
final class Renamer extends ClassVisitor {
    private static final String H2 = "org/h2/";

    private final H2Member member;

    private Renamer(ClassWriter writer, H2Member member) {
        super(Opcodes.ASM9, writer);
        this.member = member;
    }

    static byte[] rename(H2Member member, byte[] classFile) {
        if (!new String(classFile, StandardCharsets.ISO_8859_1).contains(member.name())) {
            return classFile;
        }
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classFile).accept(new Renamer(writer, member), 0);
        return writer.toByteArray();
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
        return super.visitField(access, renamed(H2, name, descriptor), descriptor, signature, value);
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
        return new MethodVisitor(
                Opcodes.ASM9, super.visitMethod(access, renamed(H2, method, type), type, signature, thrown)) {
            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                super.visitFieldInsn(opcode, owner, renamed(owner, name, descriptor), descriptor);
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                super.visitMethodInsn(opcode, owner, renamed(owner, name, descriptor), descriptor, isInterface);
            }

            @Override
            public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
                super.visitInvokeDynamicInsn(
                        name,
                        descriptor,
                        bootstrap,
                        Arrays.stream(arguments)
                                .map(argument -> argument instanceof Handle handle ? renamed(handle) : argument)
                                .toArray());
            }
        };
    }

    private Handle renamed(Handle handle) {
        String name = renamed(handle.getOwner(), handle.getName(), handle.getDesc());
        return new Handle(handle.getTag(), handle.getOwner(), name, handle.getDesc(), handle.isInterface());
    }

    private String renamed(String owner, String name, String descriptor) {
        return owner.startsWith(H2) && member.equals(new H2Member(name, descriptor)) ? name + "Renamed" : name;
    }
}
