package repro.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import repro.base.Child;
import repro.base.Clock;
import repro.base.Disk;
import repro.base.Failure;
import repro.base.Fmt;
import repro.base.Source;
import repro.engine.Sidecar;

/**
 * A Hugging Face tokenizer, for one thread. It runs as a process of its own, so that its library is fetched only when
 * it is needed and its memory is given back before anything is timed. {@code TokenizerService} is the other end.
 */
public final class Tokenizer implements AutoCloseable {
    private static final Sidecar PROGRAM = new Sidecar("TokenizerMain");

    private final TokenizerFiles files;
    private final Child child;
    private final DataOutputStream out;
    private final DataInputStream in;
    private @Nullable Vocabulary vocabulary;
    private boolean transformers5 = true;

    /** A text and the ids that it encodes to, with no special tokens added. */
    record Text(String text, int[] ids) {}

    private Tokenizer(TokenizerFiles files, Child child) {
        this.files = files;
        this.child = child;
        out = new DataOutputStream(child.process().getOutputStream());
        in = new DataInputStream(new BufferedInputStream(child.process().getInputStream(), 1 << 16));
    }

    /** The tokenizer that --tokenizer names, or else the model's, or else the pinned one. It may download files. */
    public static Tokenizer open(PointSettings point, String model) {
        return open(TokenizerFiles.find(point.text(Flag.TOKENIZER), model));
    }

    public static Tokenizer open(TokenizerFiles files) {
        return open(files, PROGRAM.command());
    }

    /** Makes the cache of classes from which the archive's tokenizer starts. */
    public static void train(TokenizerFiles files) {
        Disk.replace(PROGRAM.classCache(), cache -> {
            try (Tokenizer tokenizer = open(files, PROGRAM.trainingCommand(cache))) {
                tokenizer.count(
                        tokenizer.roundTrip(tokenizer.vocabulary().ordinary()).text());
                tokenizer.out.close();
                Clock.join(tokenizer.child.process().onExit());
            }
        });
    }

    private static Tokenizer open(TokenizerFiles files, List<String> program) {
        List<String> command = new ArrayList<>(program);
        // Left alone, Java would fill a young generation of 100 MB or more with what it reads and drops.
        command.addAll(1, List.of("-Xms32m", "-Xmn3m"));
        Path natives = Disk.cache().resolve("tokenizer-library");
        command.addAll(List.of(files.folder().toString(), natives.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        // The library lets these variables override the properties that keep it offline, and it probes any GPU it sees.
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("DJL_.*|RUST_.*|OPT_OUT_TRACKING|ENGINE_CACHE_DIR"));
        builder.environment().put("CUDA_VISIBLE_DEVICES", "-1");
        try {
            return new Tokenizer(files, Child.start(builder));
        } catch (IOException e) {
            throw Failure.run("cannot start the tokenizer: %s", Failure.cause(e));
        }
    }

    public TokenizerFiles files() {
        return files;
    }

    /** From now on, behaves as it did for this release. */
    void follow(Release release) {
        transformers5 = release.usesTransformers5();
    }

    /** How many special tokens it puts around a prompt. */
    public int addedToPrompt() {
        return vocabulary().addedToPrompt();
    }

    Vocabulary vocabulary() {
        if (vocabulary == null) {
            // The first answer comes once the tokenizer has loaded, and a wait on a pipe cannot be interrupted.
            List<byte[]> parts = Clock.join(CompletableFuture.supplyAsync(() -> ask('v', new byte[0], 2)));
            int[] sizes = ints(parts.getFirst());
            vocabulary = new Vocabulary(sizes[0], ints(parts.getLast()), sizes[1]);
        }
        return vocabulary;
    }

    /** The length of a prompt, with the special tokens that the tokenizer puts around it. */
    int count(String text) {
        return ints(ask('c', text.getBytes(UTF_8), 1).getFirst())[0];
    }

    /** Decodes the ids, and encodes that text again. */
    Text roundTrip(int[] ids) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * ids.length);
        bytes.asIntBuffer().put(ids);
        List<byte[]> parts = ask('r', bytes.array(), 2);
        return new Text(new String(parts.getFirst(), UTF_8), ints(parts.getLast()));
    }

    /** Its special tokens by their roles, and its chat_template if it has one. */
    ObjectNode chatSettings() {
        return (ObjectNode) Source.of(
                        files.name(), new String(ask('t', new byte[0], 1).getFirst(), UTF_8))
                .json()
                .json();
    }

    @Override
    public void close() {
        try (child) {
            // A JVM that is told to end waits a third of a second for a thread that is reading its input.
            out.close();
        } catch (IOException alreadyGone) {
            Child.stayIfExiting();
        }
    }

    private List<byte[]> ask(char operation, byte[] argument, int parts) {
        try {
            out.writeByte(operation);
            out.writeBoolean(transformers5);
            out.writeInt(argument.length);
            out.write(argument);
            out.flush();
            if (!in.readBoolean()) {
                throw Failure.input("the tokenizer %s: %s", files.name(), Fmt.line(new String(part(), UTF_8)));
            }
            List<byte[]> answer = new ArrayList<>();
            while (answer.size() < parts) {
                answer.add(part());
            }
            return answer;
        } catch (IOException e) {
            Child.stayIfExiting();
            throw Failure.run("the process of the tokenizer %s ended unexpectedly", files.name());
        }
    }

    private byte[] part() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static int[] ints(byte[] bytes) {
        int[] ints = new int[bytes.length / 4];
        ByteBuffer.wrap(bytes).asIntBuffer().get(ints);
        return ints;
    }
}
