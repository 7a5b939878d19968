package dev.headcount.visitors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headcount.input.time.TimeException;
import dev.headcount.visitors.InvalidRequestException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/** The answer to a post, or to a request that has failed. */
record Answer(int status, String json) {
  static Answer stored(int events) {
    return new Answer(HttpStatus.OK_200, "{\"stored\":" + events + "}\n");
  }

  /** Rethrows what neither the request nor the store is to blame for. */
  static Answer of(Throwable failure) {
    int status;
    if (failure instanceof HttpResponseException refusal) {
      status = refusal.getStatus();
    } else if (failure instanceof InvalidRequestException || failure instanceof TimeException) {
      status = HttpStatus.BAD_REQUEST_400;
    } else if (failure instanceof IOException) {
      status = HttpStatus.SERVICE_UNAVAILABLE_503;
    } else {
      throw new IllegalStateException(failure);
    }
    // Javalin refuses a large form by itself, and does not name the limit.
    String cause =
        status == HttpStatus.PAYLOAD_TOO_LARGE_413
            ? "a body has at most " + (Api.MAX_BODY_BYTES >> 20) + " MiB; send smaller batches"
            : String.valueOf(failure.getMessage());
    char[] message = JsonStringEncoder.getInstance().quoteAsString(cause);
    return new Answer(status, "{\"error\":\"" + new String(message) + "\"}\n");
  }

  void sendTo(Context request) {
    request.status(status).contentType(Api.JSON_TYPE).result(json.getBytes(UTF_8));
  }
}
