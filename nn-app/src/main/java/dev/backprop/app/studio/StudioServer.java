package dev.backprop.app.studio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backprop.api.InputException;
import dev.backprop.app.report.Assets;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.util.JavalinBindException;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import tools.jackson.jr.ob.JSON;

/** The studio's web server, which lets in only whoever holds the address that it printed. */
public final class StudioServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int MAX_COMMAND_BYTES = 1 << 20;
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none';"
          + " frame-ancestors 'none'";

  private final Studio studio;
  private final String token;
  private final Javalin server;

  public StudioServer(Studio studio, int port) {
    this.studio = studio;
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    token = HexFormat.of().formatHex(secret);
    server =
        Javalin.create(config -> {
          config.startup.showJavalinBanner = false;
          config.startup.showOldJavalinVersionWarning = false;
          config.startup.startupWatcherEnabled = false;
          config.http.maxRequestSize = MAX_COMMAND_BYTES;
          route(config.routes);
        });
    try {
      server.start(HOST, port);
    } catch (JavalinBindException e) {
      throw new InputException(
          "port " + port + " is taken or not allowed; give another, or 0 for any free one", e);
    }
  }

  public String address() {
    return "http://" + HOST + ":" + server.port() + "/?token=" + token;
  }

  private void route(RoutesConfig routes) {
    routes.before(this::admit);
    routes.get(
        "/",
        context ->
            context
                .contentType("text/html; charset=utf-8")
                .result(Assets.text("index.html").replace("TOKEN", token)));
    // A module's imports keep its folder, but not its query, so here the token is a folder.
    routes.get(
        "/" + token + "/{name}",
        context -> {
          String name = context.pathParam("name");
          context
              .contentType(
                  (name.endsWith(".css") ? "text/css" : "text/javascript") + "; charset=utf-8")
              .result(Assets.find(name).orElseThrow(NotFoundResponse::new));
        });
    routes.sse(
        "/events",
        client -> {
          client.keepAlive();
          Studio.Subscriber subscriber = (event, data) -> client.sendEvent(event, data);
          client.onClose(() -> studio.unsubscribe(subscriber));
          studio.subscribe(subscriber);
        });
    routes.post("/command", context -> studio.obey(JSON.std.mapFrom(context.bodyAsBytes())));
    routes.post(
        "/upload",
        context ->
            studio.upload(
                Objects.requireNonNullElse(context.queryParam("name"), "data.csv"),
                context.req().getContentLengthLong(),
                context.req().getInputStream()));
    routes.get(
        "/model",
        context -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          studio.model().save(bytes);
          context
              .header("Content-Disposition", "attachment; filename=\"studio.model\"")
              .contentType("application/octet-stream")
              .result(bytes.toByteArray());
        });
    routes.exception(Uploads.TooLarge.class, (fault, context) -> refuse(context, 413, fault));
    routes.exception(InputException.class, (fault, context) -> refuse(context, 400, fault));
    routes.exception(
        tools.jackson.core.JacksonException.class,
        (fault, context) ->
            refuse(context, 400, new InputException("a command is one JSON object")));
  }

  private static void refuse(Context context, int status, Exception fault) {
    context
        .status(status)
        .contentType("text/plain; charset=utf-8")
        .result(String.valueOf(fault.getMessage()));
  }

  /** Another site's page can reach this port, and through its own DNS, even under its own name. */
  private void admit(Context context) {
    context
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    int port = context.req().getLocalPort();
    String host = Objects.requireNonNullElse(context.header("Host"), "");
    String origin = context.header("Origin");
    if (!Set.of(HOST + ":" + port, "localhost:" + port).contains(host)
        || (origin != null && !origin.equals("http://" + host))) {
      throw new ForbiddenResponse("The studio answers only its own page.");
    }
    String given =
        Objects.requireNonNullElse(
            context.queryParam("token"), context.path().replaceFirst("^/([^/]*)/.*", "$1"));
    if (!MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8))) {
      throw new ForbiddenResponse("Open the address that nn studio printed, with its token.");
    }
  }

  @Override
  public void close() {
    server.stop();
  }
}
