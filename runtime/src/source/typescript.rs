//! Turns TypeScript into JavaScript as Node does: types become spaces, so every line and column stays.
//! <https://nodejs.org/api/typescript.html#type-stripping>

use super::registry;
use crate::engine::{Js, Natives, Text, Value};
use crate::object;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};

const MODIFIERS: [&str; 5] = ["public", "protected", "private", "readonly", "override"];

/// Stands for a byte that is left out in the end, so that a character becomes as many spaces as it has columns.
const DROPPED: u8 = 0xFF;

struct Stripper<'a> {
    source: &'a str,
    /// The source without its comments, for finding the tokens that the tree has no place for.
    tokens: Vec<u8>,
    output: Vec<u8>,
    /// The first thing that would need new code, and its offset.
    unsupported: Option<(&'static str, u32)>,
}

fn has_only_types(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(it) => it.import_kind.is_type(),
        Statement::ExportAllDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportFromDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportNamedDeclaration(it) => it.export_kind.is_type(),
        Statement::ExportDeclaration(it) => declares_only_types(&it.declaration),
        Statement::ExportDefaultDeclaration(it) => match &it.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            other => matches!(other, ExportDefaultDeclarationKind::TSInterfaceDeclaration(_)),
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        _ => statement.as_declaration().is_some_and(declares_only_types),
    }
}

fn declares_only_types(declaration: &Declaration) -> bool {
    match declaration {
        _ if declaration.declare() => true,
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::FunctionDeclaration(it) => it.body.is_none(),
        Declaration::TSImportEqualsDeclaration(it) => it.import_kind.is_type(),
        Declaration::TSNamespaceDeclaration(it) => holds_only_types(it),
        _ => false,
    }
}

fn holds_only_types(namespace: &TSNamespaceDeclaration) -> bool {
    match &namespace.body {
        TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => holds_only_types(inner),
        TSNamespaceDeclarationBody::TSModuleBlock(block) => block.body.iter().all(has_only_types),
    }
}

impl Stripper<'_> {
    fn blank(&mut self, start: u32, end: u32) {
        let bytes = self.source.as_bytes();
        for (at, byte) in (start as usize..end as usize).map(|at| (at, bytes[at])) {
            self.output[at] = match byte {
                b'\n' | b'\r' => byte,
                // A character of four bytes has two columns, and any other has one.
                0x80..0xC0 if bytes[at - 1] < 0xF0 => DROPPED,
                _ => b' ',
            };
        }
    }

    fn blank_span(&mut self, span: Span) {
        self.blank(span.start, span.end);
    }

    /// The semicolon keeps its neighbours apart.
    fn remove(&mut self, span: Span) {
        self.blank_span(span);
        self.output[span.start as usize] = b';';
    }

    fn remove_from_list(&mut self, span: Span) {
        let after = &self.tokens[span.end as usize..];
        let spaces = after.len() - after.trim_ascii_start().len();
        let with_comma = if after.get(spaces) == Some(&b',') { spaces as u32 + 1 } else { 0 };
        self.blank(span.start, span.end + with_comma);
    }

    /// Blanks the last such token that ends before `end`, and gives its start.
    fn blank_last(&mut self, token: &str, end: u32) -> u32 {
        let found = self.tokens[..end as usize].windows(token.len()).rposition(|bytes| bytes == token.as_bytes());
        let Some(start) = found else { return end };
        self.blank(start as u32, (start + token.len()) as u32);
        start as u32
    }

    /// The modifiers before a member's name, and the `?` or `!` between that and `rest`.
    fn blank_member(&mut self, member: Span, key: &PropertyKey, mark: Option<&str>, rest: Option<Span>) {
        let head = self.tokens[member.start as usize..key.span().start as usize].to_vec();
        let mut start = member.start;
        for word in head.split(|byte| !byte.is_ascii_alphabetic()) {
            let end = start + word.len() as u32;
            match MODIFIERS.iter().any(|modifier| modifier.as_bytes() == word) {
                true if start == member.start => self.remove(Span::new(start, end)),
                true => self.blank(start, end),
                false => {}
            }
            start = end + 1;
        }
        if let Some(mark) = mark {
            self.blank_last(mark, rest.map_or(member.end, |rest| rest.start));
        }
    }

    /// Where a type ended a statement, the next line must not continue it.
    fn keep_ended(&mut self, span: Span) {
        let last = &mut self.output[span.end as usize - 1];
        if matches!(*last, b' ' | DROPPED) {
            *last = b';';
        }
    }

    fn has_line_break(&self, start: u32, end: u32) -> bool {
        self.source[start as usize..end as usize].contains('\n')
    }

    fn refuse(&mut self, what: &'static str, span: Span) {
        self.unsupported.get_or_insert((what, span.start));
    }
}

impl<'a> Visit<'a> for Stripper<'_> {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        if has_only_types(it) {
            return self.remove(it.span());
        }
        walk::walk_statement(self, it);
        self.keep_ended(it.span());
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if it.r#abstract {
            self.blank_last("abstract", it.span.start + "abstract".len() as u32);
        }
        if let (Some(first), Some(last)) = (it.implements.first(), it.implements.last()) {
            let start = self.blank_last("implements", first.span.start);
            self.blank(start, last.span.end);
        }
        walk::walk_class(self, it);
    }

    fn visit_class_element(&mut self, it: &ClassElement<'a>) {
        match it {
            _ if it.is_typescript_syntax() => return self.remove(it.span()),
            ClassElement::PropertyDefinition(field) if field.declare => return self.remove(it.span()),
            ClassElement::PropertyDefinition(field) => {
                let mark = if field.optional { Some("?") } else { field.definite.then_some("!") };
                let annotation = field.type_annotation.as_ref().map(|annotation| annotation.span);
                let rest = annotation.or_else(|| field.value.as_ref().map(|value| value.span()));
                self.blank_member(field.span, &field.key, mark, rest);
            }
            ClassElement::MethodDefinition(method) => {
                self.blank_member(method.span, &method.key, method.optional.then_some("?"), Some(method.value.span));
            }
            _ => {}
        }
        walk::walk_class_element(self, it);
        self.keep_ended(it.span());
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        if it.has_modifier() {
            self.refuse("parameter property", it.span);
        }
        if it.optional {
            self.blank_last("?", it.type_annotation.as_ref().map_or(it.span.end, |annotation| annotation.span.start));
        }
        walk::walk_formal_parameter(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let Some(annotation) = it.type_annotation.as_ref().filter(|_| it.definite) {
            self.blank_last("!", annotation.span.start);
        }
        walk::walk_variable_declarator(self, it);
    }

    /// No line may break after `async` or `return`, or before `=>`, so the brackets move across the types.
    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        walk::walk_arrow_function_expression(self, it);
        let (open, close) = (it.params.span.start, it.params.span.end - 1);
        if let Some(types) = it.type_parameters.as_ref().filter(|types| self.has_line_break(types.span.start, open)) {
            self.output.swap(types.span.start as usize, open as usize);
        }
        if let Some(result) = it.return_type.as_ref().filter(|result| self.has_line_break(close, result.span.end)) {
            self.output.swap(close as usize, result.span.end as usize - 1);
        }
    }

    fn visit_import_specifier(&mut self, it: &ImportSpecifier<'a>) {
        if it.import_kind.is_type() {
            self.remove_from_list(it.span);
        }
    }

    fn visit_export_specifier(&mut self, it: &ExportSpecifier<'a>) {
        if it.export_kind.is_type() {
            self.remove_from_list(it.span);
        }
    }

    fn visit_ts_this_parameter(&mut self, it: &TSThisParameter<'a>) {
        self.remove_from_list(it.span);
    }

    fn visit_ts_type_annotation(&mut self, it: &TSTypeAnnotation<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, it: &TSTypeParameterInstantiation<'a>) {
        self.blank_span(it.span);
    }

    fn visit_ts_as_expression(&mut self, it: &TSAsExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.expression.span().end, it.span.end);
    }

    fn visit_ts_satisfies_expression(&mut self, it: &TSSatisfiesExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.expression.span().end, it.span.end);
    }

    fn visit_ts_non_null_expression(&mut self, it: &TSNonNullExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.span.end - 1, it.span.end);
    }

    fn visit_ts_type_assertion(&mut self, it: &TSTypeAssertion<'a>) {
        self.refuse("angle-bracket type assertion", it.span);
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.refuse("enum", it.span);
    }

    fn visit_ts_namespace_declaration(&mut self, it: &TSNamespaceDeclaration<'a>) {
        self.refuse("namespace declaration", it.span);
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &TSImportEqualsDeclaration<'a>) {
        self.refuse("import equals declaration", it.span);
    }

    fn visit_ts_export_assignment(&mut self, it: &TSExportAssignment<'a>) {
        self.refuse("export assignment", it.span);
    }
}

fn fault(source: &str, offset: u32, message: String, is_unsupported: bool) -> Js<Value> {
    let index = source[..source.floor_char_boundary(offset as usize)].encode_utf16().count();
    object! { "fault": message, "index": index, "isUnsupported": is_unsupported }
}

/// With a URL, traces show the source as it was written.
fn strip_types(Text(source): Text, url: Option<Text>) -> Js<Value> {
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..Default::default() };
    let parsed = Parser::new(&allocator, &source, SourceType::ts()).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.first() {
        let offset = error.labels.first().map_or(0, |label| label.offset());
        return fault(&source, offset, error.message.to_string(), false);
    }
    let mut tokens = source.as_bytes().to_vec();
    for comment in parsed.program.comments.iter() {
        tokens[comment.span.start as usize..comment.span.end as usize].fill(b' ');
    }
    let mut stripper = Stripper { source: &source, tokens, output: source.as_bytes().to_vec(), unsupported: None };
    stripper.visit_program(&parsed.program);
    if let Some((what, offset)) = stripper.unsupported {
        return fault(&source, offset, format!("TypeScript {what} is not supported in strip-only mode"), true);
    }
    if let Some(Text(url)) = url {
        registry::add_file(&url, source.as_str().into());
    }
    stripper.output.retain(|byte| *byte != DROPPED);
    let stripped = String::from_utf8_lossy(&stripper.output).into_owned();
    object! { "source": stripped, "isModule": parsed.module_record.has_module_syntax }
}

pub(super) fn install(natives: &Natives) {
    natives.add("stripTypes", strip_types);
}
