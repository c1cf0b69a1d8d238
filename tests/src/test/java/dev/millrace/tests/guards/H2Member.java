package dev.millrace.tests.guards;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A field or method of H2's that the driver uses. They are found in another way than the driver's own check does. */
record H2Member(String name, String descriptor) {
    private static final List<Class<?>> CONTRACTS = List.of(
            Connection.class,
            PreparedStatement.class,
            ResultSet.class,
            DatabaseMetaData.class,
            Enum.class,
            Iterator.class,
            Map.class);

    enum Use {
        LINKED,
        OVERRIDDEN,
        REFLECTED,
        /** Reflected only to load columns sooner. */
        OPTIONAL
    }

    /** From the instructions and the loaded classes of every class file of the driver, in a fixed order. */
    static Map<Use, Set<H2Member>> usedByDriver() throws IOException, ReflectiveOperationException, URISyntaxException {
        Map<Use, Set<H2Member>> members = new EnumMap<>(Use.class);
        for (Use use : Use.values()) {
            members.put(use, new TreeSet<>(Comparator.comparing(H2Member::toString)));
        }
        for (byte[] file : classFiles()) {
            ClassReader reader = new ClassReader(file);
            reader.accept(new Instructions(members.get(Use.LINKED)), ClassReader.SKIP_DEBUG);
            Class<?> type = Class.forName(reader.getClassName().replace('/', '.'));
            addOverridden(type, members.get(Use.OVERRIDDEN));
            addReflected(type, members);
        }
        // H2 cannot rename what it owes to the JDK.
        for (Class<?> contract : CONTRACTS) {
            List<H2Member> fixed =
                    Arrays.stream(contract.getMethods()).map(H2Member::of).toList();
            members.values().forEach(ofOneUse -> ofOneUse.removeAll(fixed));
        }
        return members;
    }

    private static H2Member of(Method method) {
        return new H2Member(method.getName(), Type.getMethodDescriptor(method));
    }

    private static List<byte[]> classFiles() throws IOException, URISyntaxException {
        Path source = Path.of(dev.millrace.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (FileSystem jar = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source);
                Stream<Path> paths =
                        Files.walk((jar == null ? source : jar.getPath("/")).resolve("dev/millrace/driver/h2"))) {
            List<byte[]> files = new ArrayList<>();
            for (Path file : paths.filter(path -> path.toString().matches(".*(?<!-info)\\.class"))
                    .toList()) {
                files.add(Files.readAllBytes(file));
            }
            return files;
        }
    }

    private static void addOverridden(Class<?> type, Set<H2Member> members) {
        List<H2Member> declared =
                Arrays.stream(type.getDeclaredMethods()).map(H2Member::of).toList();
        List<Class<?>> supertypes = new ArrayList<>(List.of(type.getInterfaces()));
        for (Class<?> parent = type.getSuperclass(); parent != null; parent = parent.getSuperclass()) {
            supertypes.add(parent);
        }
        supertypes.stream()
                .filter(H2Member::isOfH2)
                .flatMap(supertype -> Arrays.stream(supertype.getDeclaredMethods()))
                .filter(method ->
                        !Modifier.isPrivate(method.getModifiers()) && !Modifier.isStatic(method.getModifiers()))
                .map(H2Member::of)
                .filter(declared::contains)
                .forEach(members::add);
    }

    private static void addReflected(Class<?> type, Map<Use, Set<H2Member>> byUse) throws IllegalAccessException {
        for (Field handle : type.getDeclaredFields()) {
            boolean required = type.getSimpleName().equals("H2Internals")
                    && !handle.getName().equals("COMMITTING_WORDS");
            Set<H2Member> members = byUse.get(required ? Use.REFLECTED : Use.OPTIONAL);
            Object value =
                    Modifier.isStatic(handle.getModifiers()) && handle.trySetAccessible() ? handle.get(null) : null;
            if (value instanceof Method method && isOfH2(method.getDeclaringClass())) {
                members.add(of(method));
            } else if (value instanceof Field field && isOfH2(field.getDeclaringClass())) {
                members.add(new H2Member(field.getName(), Type.getDescriptor(field.getType())));
            }
        }
    }

    private static boolean isOfH2(Class<?> type) {
        return type.getName().startsWith("org.h2.");
    }

    private static final class Instructions extends ClassVisitor {
        private final Set<H2Member> members;

        Instructions(Set<H2Member> members) {
            super(Opcodes.ASM9);
            this.members = members;
        }

        @Override
        public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            return new MethodVisitor(Opcodes.ASM9) {
                @Override
                public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                    if (owner.startsWith("org/h2/") && !name.startsWith("<")) {
                        members.add(new H2Member(name, descriptor));
                    }
                }

                @Override
                public void visitMethodInsn(
                        int opcode, String owner, String name, String descriptor, boolean abstractOwner) {
                    visitFieldInsn(opcode, owner, name, descriptor);
                }
            };
        }
    }
}
