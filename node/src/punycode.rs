use tabscope_runtime::engine::{Natives, Text};

pub fn install(natives: &Natives) {
    natives.add("encodePunycode", |Text(text)| idna::punycode::encode_str(&text));
    natives.add("decodePunycode", |Text(text)| idna::punycode::decode_to_string(&text));
}
