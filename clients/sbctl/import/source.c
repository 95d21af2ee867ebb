#include "clients/sbctl/import/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "clients/sbctl/import/progress.h"
#include "protocol/script/decode.h"

enum {
    MAX_WIDE_TEXT_BYTES = 256 << 20,
    /* Map data packs about tenfold. Far beyond that, a small file could cost hours. */
    MAX_PACKING_RATIO = 100,
    FREE_INFLATED_BYTES = 64 << 20,
};

void fault_describe(Fault *fault, const char *file, uint32_t line, const char *format, ...) {
    if (fault->failed) return;
    fault->failed = true;
    fault->line = line;
    snprintf(fault->file, sizeof fault->file, "%s", file);
    va_list values;
    va_start(values, format);
    vsnprintf(fault->message, sizeof fault->message, format, values);
    va_end(values);
}

Input input_from_memory(const char *name, const void *bytes, size_t length) {
    return (Input){.name = name, .held = fmemopen((void *)(length ? bytes : ""), length, "rb")};
}

void input_close(Input *input) {
    if (input->held != NULL) fclose(input->held);
    input->held = NULL;
}

static size_t read_file(Source *source, void *bytes, size_t wanted) {
    size_t got = fread(bytes, 1, wanted, source->file);
    if (ferror(source->file)) {
        fault_describe(source->fault, source->input->name, 0, "cannot read: %s", strerror(errno));
        return 0;
    }
    source->bytes_taken += got;
    progress("reading", source->input->name, (double)source->bytes_taken,
             (double)source->file_bytes);
    return got;
}

/* False at the end or after a fault. */
static bool inflate_more(Source *source) {
    z_stream *stream = &source->inflater;
    if (stream->avail_in == 0) {
        stream->next_in = (Bytef *)source->packed.bytes;
        stream->avail_in = (uInt)read_file(source, source->packed.bytes, SOURCE_BLOCK_BYTES);
    }
    if (!source->inside_member) {
        /* Another member may follow the first. Anything else after it is padding. */
        if (stream->avail_in == 0 || stream->next_in[0] != 0x1f) return false;
        inflateReset(stream);
    }
    int status = inflate(stream, Z_NO_FLUSH);
    source->inside_member = status != Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END) return true;
    if (status == Z_BUF_ERROR) return source_fail(source, 0, "the gzip data is truncated");
    return source_fail(source, 0, "the gzip data is damaged (%s)", stream->msg ? stream->msg : "?");
}

static size_t read_gzip(Source *source, void *bytes, size_t wanted) {
    z_stream *stream = &source->inflater;
    stream->next_out = bytes;
    stream->avail_out = (uInt)wanted;
    while (stream->avail_out > 0 && inflate_more(source)) continue;
    size_t got = wanted - stream->avail_out;
    source->bytes_inflated += got;
    if (source->bytes_inflated > FREE_INFLATED_BYTES + MAX_PACKING_RATIO * source->bytes_taken) {
        fault_describe(source->fault, source->input->name, 0,
                       "too large: it unpacks to over %d times its size; if that is right, gunzip "
                       "it first",
                       MAX_PACKING_RATIO);
    }
    return got;
}

size_t source_read(Source *source, void *bytes, size_t wanted) {
    size_t got = source->ahead.length - source->ahead_at;
    if (got > wanted) got = wanted;
    if (got > 0) memcpy(bytes, source->ahead.bytes + source->ahead_at, got);
    source->ahead_at += got;
    if (got < wanted && !source->fault->failed) {
        got += (source->gzipped ? read_gzip : read_file)(source, (char *)bytes + got, wanted - got);
    }
    return source->fault->failed ? 0 : got;
}

static void read_ahead(Source *source) {
    source->ahead.length = source->ahead_at = 0;
    char *block = buffer_room(&source->ahead, SOURCE_BLOCK_BYTES);
    source->ahead.length = source_read(source, block, SOURCE_BLOCK_BYTES);
}

static bool starts_with(const Source *source, const char *mark, size_t length) {
    return source->ahead.length - source->ahead_at >= length &&
           memcmp(source->ahead.bytes + source->ahead_at, mark, length) == 0;
}

bool source_open(Source *source, const Input *input, Fault *fault) {
    *source = (Source){.input = input, .fault = fault, .file = input->held, .first_line = 1};
    if (input->held == NULL && input->path != NULL) source->file = fopen(input->path, "rb");
    if (source->file == NULL || fseek(source->file, 0, SEEK_SET) != 0) {
        return source_fail(source, 0, "cannot read: %s", strerror(errno));
    }
    struct stat status;
    if (fstat(fileno(source->file), &status) == 0) source->file_bytes = (uint64_t)status.st_size;
    read_ahead(source);
    if (starts_with(source, "\x1f\x8b", 2)) {
        source->packed = source->ahead;
        source->ahead = (Buffer){0};
        source->inflater = (z_stream){.next_in = (Bytef *)source->packed.bytes,
                                      .avail_in = (uInt)source->packed.length};
        if (inflateInit2(&source->inflater, 16 + MAX_WBITS) != Z_OK) abort();
        source->gzipped = true;
        read_ahead(source);
    }
    return !fault->failed;
}

void source_close(Source *source) {
    if (source->gzipped) inflateEnd(&source->inflater);
    if (source->file != NULL && source->input->held == NULL) fclose(source->file);
    buffer_free(&source->ahead);
    buffer_free(&source->packed);
}

bool source_read_all(Source *source, size_t max_bytes, Buffer *bytes) {
    for (size_t got = 1; got > 0 && bytes->length <= max_bytes; bytes->length += got) {
        got = source_read(source, buffer_room(bytes, SOURCE_BLOCK_BYTES), SOURCE_BLOCK_BYTES);
    }
    *buffer_room(bytes, 1) = '\0';
    if (bytes->length <= max_bytes) return !source->fault->failed;
    return source_fail(source, 0, "too large: the limit for this kind of file is %zu MiB",
                       max_bytes >> 20);
}

static bool transcode(Source *source) {
    Buffer text = {0};
    RailError error;
    uint32_t line;
    if (source_read_all(source, MAX_WIDE_TEXT_BYTES, &text) && !decode_text(&text, &line, &error)) {
        fault_describe(source->fault, source->input->name, line, "%s", error.message);
    }
    buffer_free(&source->ahead);
    source->ahead = text;
    source->ahead_at = 0;
    source->transcoded = true;
    return !source->fault->failed;
}

bool source_as_text(Source *source) {
    bool wide = source->ahead.length >= 4 && memchr(source->ahead.bytes, 0, 4) != NULL;
    if (wide && !transcode(source)) return false;
    while (starts_with(source, "\xef\xbb\xbf", 3)) source->ahead_at += 3;
    for (; source->ahead_at < source->ahead.length; source->ahead_at++) {
        char next = source->ahead.bytes[source->ahead_at];
        if (next != ' ' && next != '\t' && next != '\r' && next != '\n') break;
        source->first_line += next == '\n';
    }
    return true;
}

uint32_t count_lines(const char *bytes, size_t length) {
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++) count += bytes[i] == '\n';
    return count;
}
