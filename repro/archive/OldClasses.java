package repro.archive;

import java.io.ByteArrayInputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.util.Map;

/**
 * Gives classes that were compiled for Java 5, as picocli's are, the stack maps of Java 6. The JVM's ahead-of-time cache leaves
 * out a class that has none, and every class that builds on it.
 */
final class OldClasses {
    private static final ClassTransform TO_JAVA_6 = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((builder, part) -> builder.with(
                    part instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_6_VERSION, 0) : part));

    private OldClasses() {}

    /** Replaces them among these files of a jar. One whose types cannot all be found there or in the JDK stays as it is. */
    static void renew(Map<String, byte[]> files) {
        ClassFile classes = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.defaultResolver()
                        .orElse(ClassHierarchyResolver.ofResourceParsing(type -> {
                            byte[] content = files.get(type.descriptorString().replaceAll("^L|;$", "") + ".class");
                            return content == null ? null : new ByteArrayInputStream(content);
                        }))));
        files.replaceAll((name, content) -> {
            if (!name.endsWith(".class")) {
                return content;
            }
            ClassModel model = classes.parse(content);
            try {
                return model.majorVersion() < ClassFile.JAVA_6_VERSION
                        ? classes.transformClass(model, TO_JAVA_6)
                        : content;
            } catch (IllegalArgumentException e) {
                return content;
            }
        });
    }
}
