#include "support/library.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include <charconv>

using namespace llvm;

namespace {

class CallbackStream : public raw_ostream {
public:
  CallbackStream(Writer Callback, void *User) : Callback(Callback), User(User) { SetBufferSize(1 << 16); }
  ~CallbackStream() override { flush(); }

private:
  void write_impl(const char *Data, size_t Length) override { Callback(User, Data, Length); }
  uint64_t current_pos() const override { return 0; }

  Writer Callback;
  void *User;
};

} // namespace

struct Json {
  Json(Writer Callback, void *User) : Stream(Callback, User), Out(Stream) {}

  void begin(const char *Key) {
    if (Key)
      Out.attributeBegin(Key);
    Keyed.push_back(Key != nullptr);
  }

  void end() {
    if (Keyed.pop_back_val())
      Out.attributeEnd();
  }

  void put(const char *Key, const json::Value &Value) {
    begin(Key);
    Out.value(Value);
    end();
  }

  CallbackStream Stream;
  json::OStream Out;
  SmallVector<bool, 16> Keyed;
};

uint64_t llvm_hash(const char *data, size_t length) { return xxh3_64bits(StringRef(data, length)); }

const char *llvm_version(void) { return LLVM_VERSION_STRING; }

size_t format_shortest(double value, char text[SHORTEST_DOUBLE_SIZE]) {
  return static_cast<size_t>(std::to_chars(text, text + SHORTEST_DOUBLE_SIZE, value).ptr - text);
}

size_t utf8_sequence_length(const char *data, size_t length) {
  const auto *Start = reinterpret_cast<const UTF8 *>(data);
  return getUTF8SequenceSize(Start, Start + length);
}

char *demangle(const char *name, size_t length) { return itaniumDemangle({name, length}); }

void encode_base64(const char *data, size_t length, Writer write, void *user) {
  std::string Text = encodeBase64(StringRef(data, length));
  write(user, Text.data(), Text.size());
}

bool decode_base64(const char *data, size_t length, Writer write, void *user) {
  std::vector<char> Bytes;
  bool Failed = errorToBool(decodeBase64({data, length}, Bytes));
  write(user, Bytes.data(), Bytes.size());
  return !Failed;
}

Json *json_open(Writer write, void *user) { return new Json(write, user); }

void json_close(Json *json) { delete json; }

void json_begin_object(Json *json, const char *key) {
  json->begin(key);
  json->Out.objectBegin();
}

void json_end_object(Json *json) {
  json->Out.objectEnd();
  json->end();
}

void json_begin_array(Json *json, const char *key) {
  json->begin(key);
  json->Out.arrayBegin();
}

void json_end_array(Json *json) {
  json->Out.arrayEnd();
  json->end();
}

void json_bytes(Json *json, const char *key, const char *data, size_t length) {
  StringRef Text(data, length);
  json->put(key, json::isUTF8(Text) ? json::Value(Text) : json::Value(json::fixUTF8(Text)));
}

void json_integer(Json *json, const char *key, int64_t value) { json->put(key, value); }

void json_number(Json *json, const char *key, double value) { json->put(key, value); }

void json_bool(Json *json, const char *key, bool value) { json->put(key, value); }
