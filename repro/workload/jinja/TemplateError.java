package repro.workload.jinja;

/** Why a template cannot be read or rendered. */
public final class TemplateError extends RuntimeException {
    private static final long serialVersionUID = 1;

    TemplateError(String message) {
        super(message);
    }
}
