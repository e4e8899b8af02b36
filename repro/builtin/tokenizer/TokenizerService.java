package repro.builtin.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The other end of {@code repro.workload.Tokenizer}. A question is a letter, whether to follow transformers 5 or 4, and
 * a block of bytes. An answer is true and its blocks, or false and a block with the reason. Each block follows its
 * length. The process ends with its input.
 */
public final class TokenizerService {
    private final TokenizerFolder folder;
    private final Codec codec;
    private final RoundTrips roundTrips;

    private TokenizerService(Path files, Path natives, boolean transformers5) throws IOException {
        folder = new TokenizerFolder(files, transformers5);
        codec = Codec.load(folder.takeDefinition(), natives);
        roundTrips = new RoundTrips(codec, folder.keepsWordsApart(), folder.cleansSpaces());
    }

    /** The arguments are the tokenizer's folder, and a folder for native libraries. */
    public static void run(String[] args) throws IOException {
        DataInputStream in = new DataInputStream(System.in);
        DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
        Map<Boolean, TokenizerService> services = new HashMap<>();
        for (int operation = in.read(); operation >= 0; operation = in.read()) {
            boolean transformers5 = in.readBoolean();
            byte[] argument = in.readNBytes(in.readInt());
            List<byte[]> blocks;
            try {
                TokenizerService service = services.get(transformers5);
                if (service == null) {
                    service = new TokenizerService(Path.of(args[0]), Path.of(args[1]), transformers5);
                    services.put(transformers5, service);
                }
                blocks = service.answer(operation, argument);
                out.writeBoolean(true);
            } catch (IOException | RuntimeException | LinkageError e) {
                blocks = List.of(String.valueOf(e.getMessage()).getBytes(UTF_8));
                out.writeBoolean(false);
            }
            for (byte[] block : blocks) {
                out.writeInt(block.length);
                out.write(block);
            }
            out.flush();
        }
    }

    private List<byte[]> answer(int operation, byte[] argument) throws IOException {
        return switch (operation) {
            case 'v' -> List.of(bytes(folder.size(), codec.encode("", true).length), bytes(folder.ordinaryIds()));
            case 'c' -> List.of(bytes(codec.encode(new String(argument, UTF_8), true).length));
            case 'r' -> {
                int[] ids = new int[argument.length / 4];
                ByteBuffer.wrap(argument).asIntBuffer().get(ids);
                RoundTrips.Trip result = roundTrips.of(ids);
                yield List.of(result.text(), bytes(result.ids()));
            }
            case 't' -> List.of(TokenizerJson.JSON.writeValueAsBytes(folder.chatSettings()));
            default -> throw new IOException("unknown question");
        };
    }

    private static byte[] bytes(int... ints) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * ints.length);
        bytes.asIntBuffer().put(ints);
        return bytes.array();
    }
}
