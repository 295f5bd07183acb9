//! <https://www.unicode.org/reports/tr35/tr35-general.html#Display_Name_Elements>

use crate::data::{load, parse};
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_locale::names::{
    DisplayNamesPreferences, LanguageDisplay, LanguageIdentifierDisplayName, LanguageIdentifierDisplayNameOptions,
    RegionDisplayName, ScriptDisplayName,
};

/// `kind` is "language", "dialect" (a language, as in "British English"), "region", "script" or "currency".
pub fn display_name(locale: &str, kind: &str, code: &str, is_short: bool) -> Option<String> {
    let preferences = DisplayNamesPreferences::from(&parse(locale));
    Some(match kind {
        "language" | "dialect" => {
            let mut options = LanguageIdentifierDisplayNameOptions::default();
            options.language_display =
                Some(if kind == "dialect" { LanguageDisplay::Dialect } else { LanguageDisplay::Standard });
            let name = if is_short {
                LanguageIdentifierDisplayName::try_new_short_light(preferences, parse(code).id, options)
            } else {
                LanguageIdentifierDisplayName::try_new_light(preferences, parse(code).id, options)
            };
            name.ok()?.as_borrowed().to_string()
        }
        "region" if is_short => {
            RegionDisplayName::try_new_short_light(preferences, code.parse().ok()?).ok()?.to_string()
        }
        "region" => RegionDisplayName::try_new_light(preferences, code.parse().ok()?).ok()?.to_string(),
        "script" => ScriptDisplayName::try_new_light(preferences, code.parse().ok()?).ok()?.to_string(),
        _ => String::from(&**load::<CurrencyDisplaynameV1>(&icu_experimental::provider::Baked, locale, code)?.get()),
    })
}
