//! What can be read off a source without running it.

use super::scripts::Goal;
use oxc_allocator::Allocator;
use oxc_ast::ast::{ImportAttributeKey, Statement, WithClause};
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

/// None if the source has a syntax error, which the engine will then report.
pub fn parse<'a>(allocator: &'a Allocator, source: &'a str, goal: Goal) -> Option<ParserReturn<'a>> {
    let kind = if goal == Goal::Module { SourceType::mjs() } else { SourceType::script() };
    let options = ParseOptions { allow_return_outside_function: goal == Goal::FunctionBody, ..Default::default() };
    Some(Parser::new(allocator, source, kind).with_options(options).parse())
        .filter(|parsed| parsed.diagnostics.is_empty())
}

/// A module's static imports, each with its `type` attribute.
pub(super) fn module_requests(source: &str) -> Vec<(String, Option<String>)> {
    let allocator = Allocator::default();
    let Some(parsed) = parse(&allocator, source, Goal::Module) else { return Vec::new() };
    let requests = parsed.program.body.iter().filter_map(|statement| match statement {
        Statement::ImportDeclaration(it) => Some((&it.source, &it.with_clause)),
        Statement::ExportFromDeclaration(it) => Some((&it.source, &it.with_clause)),
        Statement::ExportAllDeclaration(it) => Some((&it.source, &it.with_clause)),
        _ => None,
    });
    requests.map(|(from, with)| (from.value.to_string(), with.as_deref().and_then(type_attribute))).collect()
}

fn type_attribute(clause: &WithClause) -> Option<String> {
    let attribute = clause.with_entries.iter().find(|attribute| match &attribute.key {
        ImportAttributeKey::Identifier(key) => key.name == "type",
        ImportAttributeKey::StringLiteral(key) => key.value == "type",
    });
    attribute.map(|attribute| attribute.value.value.to_string())
}

/// Node's test: it is a module if it does not parse as CommonJS and does as a module.
pub fn has_module_syntax(source: &str) -> bool {
    if !["import", "export", "await"].iter().any(|word| source.contains(word)) {
        return false;
    }
    let allocator = Allocator::default();
    match parse(&allocator, source, Goal::FunctionBody) {
        Some(parsed) => parsed.module_record.has_module_syntax,
        None => parse(&allocator, source, Goal::Module).is_some(),
    }
}
