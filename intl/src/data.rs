//! Reads the CLDR data that ICU4X compiles in. Its formatters lack most of ECMA-402's options and parts, so for
//! numbers and units glue gets the patterns instead.

use icu_locale::Locale;
use icu_pattern::{DoublePlaceholderPattern, SinglePlaceholderPattern};
use icu_provider::prelude::*;

pub fn parse(locale: &str) -> Locale {
    Locale::try_from_str(locale).unwrap_or(Locale::UNKNOWN)
}

pub fn request<M: DataMarker>(from: &impl DataProvider<M>, locale: &str, attributes: &str) -> Option<DataResponse<M>> {
    let locale = M::make_locale((&parse(locale)).into());
    let attributes = DataMarkerAttributes::try_from_str(attributes).ok()?;
    let mut metadata = DataRequestMetadata::default();
    metadata.silent = true;
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    from.load(DataRequest { id, metadata }).ok()
}

pub fn load<M: DataMarker>(from: &impl DataProvider<M>, locale: &str, attributes: &str) -> Option<DataPayload<M>> {
    request::<M>(from, locale, attributes).map(|response| response.payload)
}

/// The numbering system that a locale asks for with `-u-nu-`, or "".
pub fn numbering_system(locale: &str) -> String {
    let preferences = icu_decimal::DecimalFormatterPreferences::from(&parse(locale));
    preferences.numbering_system.map(|system| system.as_str().to_string()).unwrap_or_default()
}

/// The data for the locale's numbering system, if that has its own.
pub fn load_for_digits<M: DataMarker>(from: &impl DataProvider<M>, locale: &str) -> Option<DataPayload<M>> {
    load::<M>(from, locale, &numbering_system(locale)).or_else(|| load::<M>(from, locale, ""))
}

pub fn single(pattern: &SinglePlaceholderPattern) -> String {
    pattern.interpolate(["{0}"]).to_string()
}

pub fn double(pattern: &DoublePlaceholderPattern) -> String {
    pattern.interpolate(("{0}", "{1}")).to_string()
}
