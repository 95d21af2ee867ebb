/* OpenStreetMap's PBF: a run of packed blocks of Protocol Buffers. The field numbers are those of
 * its fileformat.proto and osmformat.proto. */
#include "clients/sbctl/import/osm/element.h"

enum { MAX_HEADER_BYTES = 64 << 10, MAX_BLOCK_BYTES = 32 << 20, MAX_STRINGS = 1 << 20 };

enum { LAST_LIST = 10 }; /* the highest number of a field that holds a list */

#define CONVERT "convert it with: osmium cat FILE -o map.osm.gz"

typedef struct {
    const uint8_t *at, *end;
} Bytes;

typedef struct {
    uint64_t number, value;
    Bytes bytes; /* a string, a message or a packed list; or the bytes of `value` */
} Field;

typedef struct {
    Source *source;
    const OsmVisitor *visitor;
    OsmElement element;
    Buffer packed, unpacked;
    Buffer lists[LAST_LIST + 1];                /* by field number */
    Buffer string_text;                         /* the block's strings, each with a NUL */
    IdList strings;                             /* offsets into it */
    double granularity, lat_offset, lon_offset; /* nanodegrees */
} Reader;

static bool damaged(Reader *reader) {
    return source_fail(reader->source, 0, "the PBF data is damaged");
}

static bool has_more(const Reader *reader, const Bytes *bytes) {
    return bytes->at != bytes->end && !reader->source->fault->failed;
}

static size_t size_of(Bytes bytes) {
    return bytes.at == NULL ? 0 : (size_t)(bytes.end - bytes.at);
}

static bool spells(Bytes bytes, const char *word) {
    return size_of(bytes) == strlen(word) && memcmp(bytes.at, word, strlen(word)) == 0;
}

static uint64_t read_varint(Reader *reader, Bytes *bytes) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && bytes->at != bytes->end; shift += 7) {
        uint8_t byte = *bytes->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    return damaged(reader);
}

/* Kept unsigned, so that sums of differences wrap instead of overflowing. */
static uint64_t unzigzag(uint64_t value) {
    return (value >> 1) ^ (0 - (value & 1));
}

static bool next_field(Reader *reader, Bytes *message, Field *field) {
    enum { VARINT = 0, FIXED_64 = 1, SIZED = 2, FIXED_32 = 5 };
    if (!has_more(reader, message)) return false;
    uint64_t key = read_varint(reader, message), size = 0;
    *field = (Field){.number = key >> 3};
    switch (key & 7) {
    case VARINT:
        field->bytes.at = message->at;
        field->value = read_varint(reader, message);
        field->bytes.end = message->at;
        return !reader->source->fault->failed;
    case FIXED_64: size = 8; break;
    case FIXED_32: size = 4; break;
    case SIZED: size = read_varint(reader, message); break;
    default: return damaged(reader);
    }
    if (size > size_of(*message)) return damaged(reader);
    field->bytes = (Bytes){message->at, message->at + size};
    message->at += size;
    return !reader->source->fault->failed;
}

/* A message whose fields do not repeat, by field number. */
typedef struct {
    Field fields[21];
} Message;

static Message read_message(Reader *reader, Bytes bytes) {
    Message message = {0};
    for (Field field; next_field(reader, &bytes, &field);) {
        if (field.number < COUNT_OF(message.fields)) message.fields[field.number] = field;
    }
    return message;
}

/* A list may come packed, item by item, or in several parts. Its field then holds all of it, as if
 * packed, until the next call. */
static Message read_message_with_lists(Reader *reader, Bytes bytes) {
    Message message = {0};
    uint32_t parts[LAST_LIST + 1] = {0};
    for (Field field; next_field(reader, &bytes, &field);) {
        if (field.number > LAST_LIST) continue;
        Buffer *list = &reader->lists[field.number];
        Field *whole = &message.fields[field.number];
        uint32_t part = ++parts[field.number];
        if (part == 2) {
            list->length = 0;
            buffer_append(list, whole->bytes.at, size_of(whole->bytes));
        }
        *whole = field;
        if (part == 1) continue;
        buffer_append(list, field.bytes.at, size_of(field.bytes));
        const uint8_t *end = (const uint8_t *)buffer_room(list, 1);
        whole->bytes = (Bytes){end - list->length, end};
    }
    return message;
}

static void set_tag(Reader *reader, uint64_t key, uint64_t value) {
    if (key >= reader->strings.count || value >= reader->strings.count) {
        damaged(reader);
        return;
    }
    const char *text = reader->string_text.bytes;
    osm_tags_set(&reader->element.tags, text + reader->strings.items[key],
                 text + reader->strings.items[value]);
}

static void set_node(Reader *reader, uint64_t id, uint64_t lat, uint64_t lon) {
    reader->element.point = (OsmPoint){
        (int64_t)id, (reader->lat_offset + reader->granularity * (double)(int64_t)lat) / 1e9,
        (reader->lon_offset + reader->granularity * (double)(int64_t)lon) / 1e9, true, true};
}

static void emit(Reader *reader) {
    if (reader->source->fault->failed) return;
    reader->visitor->visit(reader->visitor->context, &reader->element);
}

static void read_dense_nodes(Reader *reader, Bytes bytes) {
    enum { IDS = 1, LATS = 8, LONS = 9, TAGS = 10 };
    Message dense = read_message_with_lists(reader, bytes);
    Bytes *tags = &dense.fields[TAGS].bytes;
    for (uint64_t id = 0, lat = 0, lon = 0; has_more(reader, &dense.fields[IDS].bytes);) {
        id += unzigzag(read_varint(reader, &dense.fields[IDS].bytes));
        lat += unzigzag(read_varint(reader, &dense.fields[LATS].bytes));
        lon += unzigzag(read_varint(reader, &dense.fields[LONS].bytes));
        osm_element_start(&reader->element, false, 0);
        set_node(reader, id, lat, lon);
        for (uint64_t key; has_more(reader, tags) && (key = read_varint(reader, tags)) != 0;) {
            set_tag(reader, key, read_varint(reader, tags));
        }
        emit(reader);
    }
}

static void read_way_nodes(Reader *reader, Message *way) {
    enum { REFS = 8, LATS = 9, LONS = 10 };
    for (uint64_t id = 0, lat = 0, lon = 0; has_more(reader, &way->fields[REFS].bytes);) {
        id += unzigzag(read_varint(reader, &way->fields[REFS].bytes));
        bool has_place = has_more(reader, &way->fields[LATS].bytes);
        if (has_place) {
            lat += unzigzag(read_varint(reader, &way->fields[LATS].bytes));
            lon += unzigzag(read_varint(reader, &way->fields[LONS].bytes));
        }
        set_node(reader, id, lat, lon);
        /* A node that the writer could not find is stored out of range. */
        reader->element.point.has_place = has_place && reader->element.point.lat <= 90;
        osm_element_add(&reader->element, reader->element.point, reader->source);
    }
}

static void read_element(Reader *reader, Bytes bytes, bool is_way) {
    enum { ID = 1, KEYS = 2, VALUES = 3, LAT = 8, LON = 9 };
    Message message = read_message_with_lists(reader, bytes);
    Field *fields = message.fields;
    osm_element_start(&reader->element, is_way, 0);
    while (has_more(reader, &fields[KEYS].bytes)) {
        uint64_t key = read_varint(reader, &fields[KEYS].bytes);
        set_tag(reader, key, read_varint(reader, &fields[VALUES].bytes));
    }
    if (is_way) {
        read_way_nodes(reader, &message);
        reader->element.point = (OsmPoint){.id = (int64_t)fields[ID].value, .has_id = true};
    } else {
        set_node(reader, unzigzag(fields[ID].value), unzigzag(fields[LAT].value),
                 unzigzag(fields[LON].value));
    }
    emit(reader);
}

static void read_strings(Reader *reader, Bytes table) {
    reader->strings.count = 0;
    reader->string_text.length = 0;
    for (Field field; next_field(reader, &table, &field);) {
        if (reader->strings.count == MAX_STRINGS) damaged(reader);
        ARRAY_PUSH(&reader->strings, (uint32_t)reader->string_text.length);
        /* OpenStreetMap allows 255 characters. */
        size_t size = size_of(field.bytes);
        buffer_append(&reader->string_text, field.bytes.at, size < 1024 ? size : 1024);
        buffer_append(&reader->string_text, "", 1);
    }
}

static void read_data(Reader *reader, Bytes bytes) {
    enum { STRINGS = 1, GROUP = 2, GRANULARITY = 17, LAT_OFFSET = 19, LON_OFFSET = 20 };
    enum { NODE = 1, DENSE_NODES = 2, WAY = 3 };
    Message block = read_message(reader, bytes);
    const Field *fields = block.fields;
    read_strings(reader, fields[STRINGS].bytes);
    reader->granularity = fields[GRANULARITY].value ? (double)fields[GRANULARITY].value : 100;
    reader->lat_offset = (double)(int64_t)fields[LAT_OFFSET].value;
    reader->lon_offset = (double)(int64_t)fields[LON_OFFSET].value;
    bool wants_ways = reader->visitor->wants_ways;
    for (Field group, item; next_field(reader, &bytes, &group);) {
        while (group.number == GROUP && next_field(reader, &group.bytes, &item)) {
            if (item.number == DENSE_NODES && !wants_ways) read_dense_nodes(reader, item.bytes);
            if (item.number == (wants_ways ? WAY : NODE)) {
                read_element(reader, item.bytes, wants_ways);
            }
        }
    }
}

static void check_features(Reader *reader, Bytes header) {
    enum { REQUIRED_FEATURE = 4 };
    for (Field field; next_field(reader, &header, &field);) {
        if (field.number != REQUIRED_FEATURE || spells(field.bytes, "OsmSchema-V0.6") ||
            spells(field.bytes, "DenseNodes")) {
            continue;
        }
        fault_describe(reader->source->fault, reader->source->input->name, 0,
                       "this PBF file needs the feature \"%.*s\": " CONVERT,
                       (int)size_of(field.bytes), field.bytes.at);
    }
}

static bool unpack(Reader *reader, Bytes *bytes) {
    enum { RAW = 1, RAW_SIZE = 2, ZLIB = 3 };
    Message blob = read_message(reader, *bytes);
    Bytes packed = blob.fields[ZLIB].bytes;
    *bytes = blob.fields[RAW].bytes;
    if (bytes->at != NULL) return true;
    if (packed.at == NULL) {
        return source_fail(reader->source, 0, "this PBF file is not packed with zlib: " CONVERT);
    }
    uLongf size = blob.fields[RAW_SIZE].value;
    if (size > MAX_BLOCK_BYTES) return damaged(reader);
    uint8_t *room = (uint8_t *)buffer_room(&reader->unpacked, size + 1);
    if (uncompress(room, &size, packed.at, size_of(packed)) != Z_OK) return damaged(reader);
    *bytes = (Bytes){room, room + size};
    return true;
}

static bool read_bytes(Reader *reader, uint64_t size, uint64_t max_size, Bytes *bytes) {
    if (size > max_size) return damaged(reader);
    uint8_t *room = (uint8_t *)buffer_room(&reader->packed, size + 1);
    *bytes = (Bytes){room, room + size};
    return source_read(reader->source, room, size) == size ||
           source_fail(reader->source, 0, "the PBF data is truncated");
}

/* False at the end of the file, or after a fault. */
static bool read_block(Reader *reader) {
    enum { TYPE = 1, SIZE = 3 };
    uint8_t first;
    Bytes bytes;
    if (source_read(reader->source, &first, 1) == 0 || !read_bytes(reader, 3, 3, &bytes)) {
        return false;
    }
    uint64_t size =
        (uint64_t)first << 24 | (uint64_t)(bytes.at[0] << 16 | bytes.at[1] << 8 | bytes.at[2]);
    if (!read_bytes(reader, size, MAX_HEADER_BYTES, &bytes)) return false;
    Message header = read_message(reader, bytes);
    bool is_data = spells(header.fields[TYPE].bytes, "OSMData");
    bool is_header = spells(header.fields[TYPE].bytes, "OSMHeader");
    if (!read_bytes(reader, header.fields[SIZE].value, MAX_BLOCK_BYTES, &bytes)) return false;
    if ((is_data || is_header) && unpack(reader, &bytes)) {
        (is_data ? read_data : check_features)(reader, bytes);
    }
    return !reader->source->fault->failed;
}

bool osm_read_pbf(Source *source, const OsmVisitor *visitor) {
    Reader reader = {.source = source, .visitor = visitor};
    while (read_block(&reader)) continue;
    ARRAY_FREE(&reader.element.points);
    ARRAY_FREE(&reader.strings);
    for (int i = 0; i <= LAST_LIST; i++) buffer_free(&reader.lists[i]);
    buffer_free(&reader.packed);
    buffer_free(&reader.unpacked);
    buffer_free(&reader.string_text);
    return !source->fault->failed;
}
