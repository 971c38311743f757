// From texts to ids. An Encoder is made once and shared by all threads.
#pragma once

#include <memory>
#include <string_view>

#include "description.h"
#include "tokens.h"

namespace text {

struct Sampling;

class Encoder {
 public:
  // With `special_as_text`, special tokens in a text are encoded like any other characters.
  explicit Encoder(Description description, bool special_as_text = false);
  ~Encoder();

  const Description& description() const;

  // One thread's turn at encoding some texts. A thread has one Session at a time.
  class Session {
   public:
    explicit Session(const Encoder& encoder);
    ~Session();

    // Appends the tokens, without those of post-processors; it may stop once it has `enough`.
    // kPadding readable bytes must follow `text`. Places count characters, but bytes for a
    // SentencePiece model, which alone accepts text that is not UTF-8.
    void encode(std::string_view text, Tokens& out, size_t enough = SIZE_MAX);

    // Names the text that will follow the next one, which is then encoded sooner.
    void expect(std::string_view text);

    // For a SentencePiece model.
    void sample(std::string_view text, const Sampling& sampling, Tokens& out);

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace text
