package repro.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Many jars as one, without what can never be loaded. Three rules decide, so no list needs updating when a library is
 * added:
 *
 * <ul>
 *   <li>If a library's classes are large, only those are kept that a kept class names, as a type or in a string.
 *   <li>If a library's data files are large, only those are kept that are named by a class that our code reaches.
 *   <li>Native code is kept only if it is for Linux on this processor. If it is large, it must be named in that way too.
 * </ul>
 *
 * Small libraries are kept whole, because they may load classes by names that they put together at run time.
 */
final class MergedJar {
    private static final long LARGE_BYTES = 1 << 20;
    /** Libraries often put the names of their data files together at run time, so more data than code is kept whole. */
    private static final long LARGE_DATA_BYTES = 2 << 20;

    private static final Pattern TYPE = Pattern.compile("L([\\w/$]+)[;<]");
    private static final Pattern NATIVE = Pattern.compile(".*\\.(dll|dylib|jnilib|a|so(\\.\\d+)*)");
    private static final String SERVICES = "META-INF/services/";

    private final Map<String, byte[]> files = new LinkedHashMap<>();
    /** Files that are dropped unless a kept class names them. */
    private final Set<String> optional = new HashSet<>();
    /** The classes and services from which the search starts. */
    private final Set<String> roots = new HashSet<>();

    private final Set<String> visited = new HashSet<>();
    /** Every name in the constant pools of the kept classes. */
    private final Set<String> named = new HashSet<>();

    /** Where two jars have the same file, the first wins, as on a class path. */
    MergedJar(List<Path> jars) throws IOException {
        for (Path jar : jars) {
            add(jar);
        }
        follow(roots);
        Set<String> fileNames = named.stream().map(MergedJar::lastPart).collect(Collectors.toSet());
        optional.removeIf(name -> !isClass(name) && fileNames.contains(nameInCode(name)));
        // Whatever a small library loads by a computed name must find its own needs too.
        follow(files.keySet().stream()
                .filter(name -> isClass(name) && !optional.contains(name))
                .toList());
        OldClasses.renew(files);
        files.keySet().removeAll(optional);
    }

    Set<String> names() {
        return files.keySet();
    }

    /** The JDK's modules that the kept classes refer to. */
    Set<String> modules() {
        Set<String> packages = named.stream()
                .filter(name -> name.contains("/"))
                .map(name -> name.substring(0, name.lastIndexOf('/')).replace('/', '.'))
                .collect(Collectors.toSet());
        return ModuleFinder.ofSystem().findAll().stream()
                .map(ModuleReference::descriptor)
                .filter(module -> module.exports().stream()
                        .anyMatch(export -> !export.isQualified() && packages.contains(export.source())))
                .map(module -> module.name())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Nothing is compressed: the JVM reads that faster, and the archive as a whole then packs smaller. */
    void write(Path jar) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            store(out, JarFile.MANIFEST_NAME, "Manifest-Version: 1.0\nMulti-Release: true\n".getBytes(UTF_8));
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                store(out, file.getKey(), file.getValue());
            }
        }
    }

    private void add(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            List<? extends ZipEntry> entries = zip.stream()
                    // The lessons need JupyterLab, which the archive cannot set up.
                    .filter(entry -> !entry.isDirectory() && !entry.getName().endsWith(".ipynb"))
                    .filter(entry -> !entry.getName()
                            .matches("(.*/)?module-info.class|META-INF/[^/]*\\.(MF|SF|RSA|DSA|EC|LIST)"))
                    .toList();
            Map<Boolean, Long> bytes = entries.stream()
                    .filter(entry -> !NATIVE.matcher(entry.getName()).matches())
                    .collect(Collectors.partitioningBy(
                            entry -> isClass(entry.getName()), Collectors.summingLong(ZipEntry::getCompressedSize)));
            boolean ours = entries.stream().anyMatch(entry -> entry.getName().startsWith("scripts/"));
            for (ZipEntry entry : entries) {
                String name = entry.getName();
                boolean large = NATIVE.matcher(name).matches()
                        ? entry.getCompressedSize() > LARGE_DATA_BYTES
                        : bytes.getOrDefault(isClass(name), 0L) > (isClass(name) ? LARGE_BYTES : LARGE_DATA_BYTES);
                try (InputStream in = zip.getInputStream(entry)) {
                    add(jar, name, in.readAllBytes(), large && !ours);
                }
                if (name.startsWith(SERVICES) || (ours && isClass(name))) {
                    roots.add(name);
                }
            }
        }
    }

    private void add(Path jar, String name, byte[] content, boolean large) throws IOException {
        if (name.startsWith(SERVICES)) {
            files.merge(name, content, (a, b) -> (new String(a, UTF_8) + "\n" + new String(b, UTF_8)).getBytes(UTF_8));
        } else if (!isClass(name) && name.matches("(?i)(META-INF/)?[^/]*(licen[sc]e|notice)[^/]*")) {
            files.put("META-INF/licences/" + jar.getFileName() + "/" + lastPart(name), content);
        } else if ((!NATIVE.matcher(name).matches() || runsHere(name, content))
                && files.putIfAbsent(name, content) == null
                && large
                && !name.startsWith("META-INF/")) {
            optional.add(name);
        }
    }

    /** Keeps every class that can be reached from these classes and lists of services. */
    private void follow(Collection<String> starts) {
        Deque<String> queue = new ArrayDeque<>(starts);
        while (!queue.isEmpty()) {
            String file = queue.remove();
            byte[] content = files.get(file);
            if (content != null && visited.add(file)) {
                optional.remove(file);
                List<String> names = isClass(file)
                        ? namesIn(content)
                        : new String(content, UTF_8).lines().toList();
                names.stream()
                        .filter(named::add)
                        .forEach(name -> queue.add(name.strip().replace('.', '/') + ".class"));
            }
        }
    }

    /** Code names a data file in full, and "libname-1.0-linux.so" as "name". */
    private static String nameInCode(String file) {
        return NATIVE.matcher(file).matches() ? lastPart(file).replaceAll("^lib|[-.].*", "") : lastPart(file);
    }

    private static List<String> namesIn(byte[] classFile) {
        List<String> names = new ArrayList<>();
        for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
            if (entry instanceof Utf8Entry text) {
                names.add(text.stringValue());
                TYPE.matcher(text.stringValue()).results().forEach(type -> names.add(type.group(1)));
            }
        }
        return names;
    }

    /** Compares the start of an ELF file, which gives its word size and its processor, with that of our own JVM. */
    private static boolean runsHere(String name, byte[] content) throws IOException {
        try (InputStream java = Files.newInputStream(Path.of(System.getProperty("java.home"), "bin", "java"))) {
            byte[] ours = java.readNBytes(20);
            return content.length >= ours.length
                    && Arrays.equals(content, 0, 6, ours, 0, 6)
                    && Arrays.equals(content, 18, 20, ours, 18, 20)
                    && !name.matches("(?i).*(bsd|sunos|android).*");
        }
    }

    private static boolean isClass(String name) {
        return name.endsWith(".class");
    }

    private static String lastPart(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    private static void store(ZipOutputStream out, String name, byte[] content) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(content);
    }
}
