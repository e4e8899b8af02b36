package repro.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.base.Clock;
import repro.base.Json;
import repro.client.wire.Endpoint;
import repro.result.Request;
import repro.result.Request.Status;
import repro.testing.ScriptedServer;

/** Servers as they are: where their routes lie, how they fail, and how they bunch their tokens. */
class ServersTest {
    private static final HttpCall REQUEST =
            HttpCall.post("/v1/completions", Json.object().put("max_tokens", 2));

    @ParameterizedTest
    @CsvSource({
        "http://h:1, /v1/completions, /health",
        "http://h:1/v1/, /v1/completions, /health",
        "http://h:1/v1/chat/completions, /v1/completions, /health",
        "http://h:1/team/v1, /team/v1/completions, /team/health",
        "http://h:1/v3, /v3/completions, /health",
        "http://h:1/v3/chat/completions, /v3/completions, /health",
        "http://h:1/v2/v1, /v2/v1/completions, /v2/health",
        "http://h:1/v1beta/openai/, /v1beta/openai/completions, /health",
        "http://h:1/api/chat/completions, /api/completions, /api/health"
    })
    void theUrlSaysWhereTheRoutesAre(String url, String completions, String health) {
        // A plan keeps the URL as text, and reads it again.
        Endpoint endpoint = Endpoint.parse(Endpoint.parse(url).toString());
        assertThat(endpoint.path("/v1/completions")).isEqualTo(completions);
        assertThat(endpoint.path("/health")).isEqualTo(health);
    }

    @Test
    void aHostMayHaveAnUnderscore() {
        assertThat(Endpoint.parse("http://my_host:8000/v1"))
                .returns("my_host", Endpoint::host)
                .returns(8000, Endpoint::port);
        assertThat(Endpoint.parse("https://my_host").port()).isEqualTo(443);
        assertThat(Endpoint.parse("http://[::1]:9").host()).isEqualTo("[::1]");
        assertThatThrownBy(() -> Endpoint.parse("http://me:secret@my_host")).hasMessageNotContaining("secret");
        assertThatThrownBy(() -> Endpoint.parse("http://my_host:99999")).hasMessageContaining("not a URL");
    }

    @ParameterizedTest
    @CsvSource({
        "429, RATE_LIMITED, HTTP 429",
        "503, SERVER_ERROR, HTTP 503",
        "404, SERVER_ERROR, 404 for /v1/completions"
    })
    void aRefusalHasItsKind(int code, Status status, String words) {
        try (ScriptedServer server = new ScriptedServer(call -> call.send(code, "text/plain", "no".getBytes(UTF_8)));
                Client client = new Client(Endpoint.parse(server.url()))) {
            Request request = Completion.of(client.call(REQUEST, 30)).request();
            assertThat(request.status()).isEqualTo(status);
            assertThat(request.error()).contains(words);
        }
    }

    @Test
    void aServerThatIsGoneIsUnreachable() {
        String url;
        try (ScriptedServer server = ScriptedServer.steady(0)) {
            url = server.url();
        }
        try (Client client = new Client(Endpoint.parse(url))) {
            assertThat(Completion.of(client.call(REQUEST, 30)).status()).isEqualTo(Status.UNREACHABLE);
        }
    }

    @Test
    void anAnswerWithNoTokenFailed() {
        Completion answer =
                new Recorded().delta(3, "{'role':'assistant','content':''}").finish(4);
        assertThat(answer.status()).isEqualTo(Status.EMPTY);
        assertThat(answer.request().latencyMs()).isNaN();
        assertThat(new Recorded()
                        .event(4, "{'choices':[{'text':'','finish_reason':'stop'}],'usage':{'completion_tokens':1}}")
                        .completion()
                        .status())
                .isEqualTo(Status.EMPTY);
    }

    /** 160 tokens, one each 5 ms, which reach the client this many at a time. */
    @ParameterizedTest
    @CsvSource({"1, false", "2, false", "5, false", "16, true", "80, true", "160, true"})
    void aBufferedStreamHasNoTokenTimes(int bunch, boolean buffered) {
        Recorded stream = new Recorded();
        for (int i = 0; i < 160; i++) {
            stream.delta(5 * bunch * (i / bunch + 1), "{'content':' a'}");
        }
        Request request = stream.finish(800).request();
        assertThat(request.latencyMs()).isCloseTo(800, within(1e-9));
        assertThat(request.tokens().output()).isEqualTo(160);
        assertThat(Double.isNaN(request.ttftMs())).isEqualTo(buffered);
        assertThat(Double.isNaN(request.tpotMs())).isEqualTo(buffered);
        assertThat(request.gapsMs()).hasSize(buffered ? 0 : 159);
    }

    @Test
    void aCollectionIsNotedWithTheRequestsUnderWay() {
        try (ScriptedServer server = new ScriptedServer(call -> {
                    Clock.sleep(0.2);
                    if (call.body().has("collect")) {
                        System.gc();
                    }
                    call.tokens(2, 0.1, "a", 0);
                });
                Client client = new Client(Endpoint.parse(server.url()));
                Incidents incidents = new Incidents(client)) {
            client.call(REQUEST, 30);
            client.call(HttpCall.post("/v1/completions", Json.object().put("collect", true)), 30);
            client.call(REQUEST, 30);
            JsonNode noted = incidents.json();
            assertThat(noted.get("requests").asInt()).isEqualTo(3);
            assertThat(noted.get("pauses").findValuesAsText("requests")).contains("2");
        }
    }
}
