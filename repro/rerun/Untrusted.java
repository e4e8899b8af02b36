package repro.rerun;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.util.Optional;
import java.util.regex.Pattern;
import repro.base.Json;

/** Decides which of a stranger's values may be used. None may name a host or a path, or reach a shell. */
final class Untrusted {
    private static final Pattern HUB_NAME =
            Pattern.compile("\\w[\\w.-]{0,95}/\\w[\\w.-]{0,95}(/\\w[\\w./-]{0,200}\\.gguf)?");
    private static final Pattern HUB_CACHE =
            Pattern.compile("\\S{0,300}models--(\\w[\\w.-]{0,95}?)--([\\w.-]{1,96})\\S*");
    private static final Pattern FOLDERS =
            Pattern.compile("(?<![^\\s='\"(,])(?:~|\\.{1,2}|[A-Za-z]:)?[/\\\\][^\\s'\"]{0,500}[/\\\\](?=[^\\s'\"])");

    private Untrusted() {}

    /** The model's name on the hub. A name that is also a path on this machine would be read from there, so it has none. */
    static Optional<String> hubName(String model) {
        return Optional.of(HUB_CACHE.matcher(model).replaceAll("$1/$2"))
                .filter(name -> HUB_NAME.matcher(name).matches()
                        && !name.contains("..")
                        && !name.matches("(?i)(models?|weights|checkpoints|data)/.*|[^/]*/[^/]*\\.gguf")
                        && !new File(name).exists());
    }

    /** The text with each path cut to its last part. */
    static String withoutFolders(String text) {
        return FOLDERS.matcher(HUB_CACHE.matcher(text).replaceAll("$1/$2")).replaceAll("");
    }

    /** A JSON object, or Python's print of one, if it holds no text that could send a server to a host or a file. */
    static Optional<String> plainJson(String text) {
        try {
            JsonNode json = Json.MAPPER.readTree(
                    text.replace('\'', '"').replace(": True", ": true").replace(": False", ": false"));
            return json.isObject() && !holdsText(json) ? Optional.of(json.toString()) : Optional.empty();
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }

    private static boolean holdsText(JsonNode json) {
        return json.isTextual() || json.valueStream().anyMatch(Untrusted::holdsText);
    }
}
