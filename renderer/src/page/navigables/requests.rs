//! What glue can learn of navigables, and ask for them.

use super::{Content, Entry, add, change, children, entry, identity, news, realm_of, remove, select};
use crate::dom::{NodeId, dom};
use crate::page::document::{self, document};
use crate::page::services::{navigation_to, short};
use crate::threads::gui;
use tabscope_protocol::frames::{Aim, FrameNavigation, FrameRequest, Hole, Origin, Sandboxing, may_navigate};
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::limits::{DOCUMENT_BYTES, FRAME_SIDE, NAME_BYTES};
use tabscope_protocol::messages::{Answer, Level, Question, RendererToBrowser};
use tabscope_protocol::settings::Policy;
use tabscope_protocol::text::{clip, file_name};
use tabscope_protocol::trace::{Blocker, Source};
use tabscope_protocol::{Bytes, CommandId, NavigableId};
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{Binary, Js, List, Natives, Object, Text, Value, range_error};
use tabscope_runtime::event_loop::{self, Plan};
use tabscope_runtime::messaging::{remote, serialize};
use tabscope_runtime::network::blocked_on;
use tabscope_runtime::scheduler::{Lane, scheduler};
use tabscope_runtime::{browser, console, object};
use tabscope_words::say;

fn request(request: FrameRequest) {
    browser::send(RendererToBrowser::Frames(request));
}

/// For what takes real time, so that a schedule may make it late.
fn request_slowly(label: Label, request: FrameRequest) {
    let id = browser::current_document();
    scheduler().after_latency(label, Box::new(move || browser::send_about(id, RendererToBrowser::Frames(request))));
}

/// A driver's call that closes its own page must be answered first, so the request waits for the end of this task.
fn request_closing(popup: NavigableId) {
    if !browser::settings().is_driven || browser::settings().policy != Policy::RealTime {
        return request_slowly(Kind::ClosePopup.into(), FrameRequest::Close(popup));
    }
    let (id, plan) = (browser::current_document(), Plan::new(Source::Navigation, Kind::ClosePopup));
    event_loop::send_to_self(&agent().inbox, plan, Lane::Source(Source::Navigation), move || {
        browser::send_about(id, RendererToBrowser::Frames(FrameRequest::Close(popup)));
        Ok(())
    });
}

fn ask(question: Question) -> Answer {
    let _blocked = blocked_on(Blocker::Browser);
    browser::ask(question)
}

fn name_of(Text(name): Text) -> String {
    clip(&name, NAME_BYTES / 2).into_owned()
}

fn describe(Entry { info, content, is_removed, is_closing, .. }: Entry) -> Js<Value> {
    object! {
        "parent": info.parent.map(|id| id.0),
        "opener": info.opener.map(|id| id.0),
        "name": info.name,
        "width": info.size.0,
        "height": info.size.1,
        "document": info.document.0,
        "isPopup": info.is_popup,
        "isLocal": !matches!(content, Content::InAnotherProcess),
        "isSameOrigin": info.origin == identity().1,
        "isRemoved": is_removed,
        "isClosing": is_closing,
    }
}

/// Nothing if the browser process refuses, which then says why.
fn create(question: Question, Text(base_url): Text, Text(referrer): Text) -> Option<u32> {
    let Answer::Navigable(info) = ask(question) else { return None };
    let id = info.id;
    add(*info, Content::Unmade { base_url, referrer });
    Some(id.0)
}

fn read_navigation(url: Text, options: &Object) -> Js<(Label, Box<FrameNavigation>)> {
    let read = |it: Object| -> Js<_> { Ok((short(it.get("contentType")?), Bytes(it.get::<_, Binary>("body")?.0))) };
    let content = options.get::<_, Option<Object>>("content")?.map(read).transpose()?;
    if content.as_ref().is_some_and(|(_, body)| body.0.len() > DOCUMENT_BYTES) {
        return Err(range_error(&format!("A document may have {} MB.", DOCUMENT_BYTES >> 20)));
    }
    let is_set = |name: &str| options.get::<_, Option<bool>>(name).map(Option::unwrap_or_default);
    let navigation = navigation_to(url, is_set("replace")?, options.get("post")?)?;
    let (label, base_url) =
        (Kind::Navigation.about(file_name(navigation.url.as_str())), options.get::<_, Option<Text>>("baseUrl")?);
    let (base_url, hides_referrer) = (base_url.map(short), is_set("hidesReferrer")?);
    Ok((label, Box::new(FrameNavigation { navigation, content, base_url, hides_referrer })))
}

/// <https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps>
fn post_message(target: u32, target_origin: String, value: Value, transfer: Option<Vec<Value>>) -> Js<()> {
    let (target, message) = (NavigableId(target), serialize(&value, &transfer.unwrap_or_default())?);
    let (source, origin) = identity();
    let wanted = match &*target_origin {
        "*" => None,
        "/" => Some(origin.clone()),
        _ => Some(Origin { text: target_origin, opaque: None }),
    };
    let Some(Entry { content, is_removed: false, .. }) = entry(target) else { return Ok(()) };
    if matches!(content, Content::InAnotherProcess) {
        remote::send_away(message, |parcel| FrameRequest::PostMessage(target, wanted, parcel));
        return Ok(());
    }
    let steps = move || {
        let receiver = entry(target).map(|entry| entry.info).filter(|_| realm_of(target).is_some());
        let Some(info) = receiver.filter(|info| document::switch_to(info.document)) else { return Ok(()) };
        if let Some(wanted) = wanted.filter(|wanted| *wanted != info.origin) {
            let warning = say!("frames.other-origin", wanted = wanted.text, actual = info.origin.text);
            console::print(Level::Warn, warning.text(browser::settings().language));
            return Ok(());
        }
        news::deliver(source, &origin.text, message)
    };
    let plan = Plan::new(Source::PostedMessage, Kind::WindowMessage);
    event_loop::send_to_self(&agent().inbox, plan, Lane::Source(Source::PostedMessage), steps);
    Ok(())
}

fn pass_command(command: u32, frame: u32, selector: Option<Text>, point: Option<List<(f64, f64)>>) {
    let aim = match (selector, point) {
        (Some(selector), _) => Aim::Selector(short(selector)),
        (_, Some(List((x, y)))) => Aim::Point(x, y),
        _ => Aim::Focus,
    };
    request(FrameRequest::PassCommand(CommandId(command), NavigableId(frame), aim));
}

fn size_within_limits(width: f64, height: f64) -> (u32, u32) {
    ((width as u32).min(FRAME_SIDE), (height as u32).min(FRAME_SIDE))
}

fn place_frames(frames: Vec<Object>) -> Js<()> {
    let mut holes = Vec::new();
    for frame in frames {
        let (element, id): (NodeId, u32) = (frame.get("element")?, frame.get("id")?);
        let area = [frame.get("x")?, frame.get("y")?, frame.get("width")?, frame.get("height")?];
        let twin = dom()[element].mirror;
        holes.extend(twin.map(|twin| (twin, Hole { frame: NavigableId(id), area, coverage: Bytes::default() })));
    }
    gui::run_aside(move |gui| gui.view().holes = holes);
    Ok(())
}

pub(super) fn install(natives: &Natives) {
    install_tree(natives);
    natives
        .add("mayNavigate", |id: u32| may_navigate(&select(|info| Some(info.clone())), identity().0, NavigableId(id)));
    natives.add("navigateNavigable", |id: u32, url: Text, options: Object| {
        read_navigation(url, &options)
            .map(|(label, to)| request_slowly(label, FrameRequest::Navigate(NavigableId(id), to)))
    });
    natives.add("openUnrelated", |name: Text, url: Text, options: Object| {
        read_navigation(url, &options)
            .map(|(label, to)| request_slowly(label, FrameRequest::OpenUnrelated(name_of(name), to)))
    });
    natives.add("stopNavigation", || {
        document().leaving.take();
        request(FrameRequest::Stop);
    });
    natives.add("makeInitialDocument", |id: u32| super::make_initial_document(NavigableId(id)));
    natives.add("postToWindow", post_message);
    natives.add("jointHistoryLength", || {
        if let Answer::Number(length) = ask(Question::HistoryLength) { length } else { 1 }
    });
    natives.add("traverseJointHistory", |delta: i32| {
        request_slowly(Kind::TraversalRequested.into(), FrameRequest::TraverseJointHistory(delta))
    });
    natives.add("notifyTraversed", |delta: i32| request(FrameRequest::Traversed(delta)));
    natives.add("notifyFocused", || request(FrameRequest::Focus));
    natives.add("blurFrame", |id: u32| request(FrameRequest::Blur(NavigableId(id))));
    natives.add("passCommand", pass_command);
    natives.add("placeFrames", place_frames);
    natives.add("setViewport", |width: f64, height: f64| {
        let root = document().root;
        dom().changes(root).note();
        gui::run_aside(move |gui| gui.view().resize(size_within_limits(width, height)));
    });
}

fn install_tree(natives: &Natives) {
    natives.add("describeNavigable", |id: u32| entry(NavigableId(id)).map(describe));
    natives.add("allNavigables", || select(|info| Some(info.id.0)));
    natives.add("childNavigables", |id: u32| children(NavigableId(id)).iter().map(|child| child.0).collect::<Vec<_>>());
    natives.add("createFrame", |name: Text, flags: u8, base_url: Text, referrer: Text| {
        create(Question::CreateFrame(name_of(name), Sandboxing(flags)), base_url, referrer)
    });
    natives.add("openPopup", |name: Text, base_url: Text, referrer: Text| {
        create(Question::OpenPopup(name_of(name)), base_url, referrer)
    });
    natives.add("removeFrame", |id: u32| {
        remove(NavigableId(id));
        request(FrameRequest::Remove(NavigableId(id)));
    });
    natives
        .add("restrictFrame", |id: u32, flags: u8| request(FrameRequest::Restrict(NavigableId(id), Sandboxing(flags))));
    natives.add("resizeFrame", |id: u32, width: f64, height: f64| {
        let (id, size) = (NavigableId(id), size_within_limits(width, height));
        let is_new = change(id, |entry| std::mem::replace(&mut entry.info.size, size) != size) == Some(true);
        if is_new {
            request(FrameRequest::Resize(id, size));
        }
        is_new
    });
    natives.add("renameNavigable", |id: u32, name: Text| {
        let (id, name) = (NavigableId(id), name_of(name));
        change(id, |entry| entry.info.name.clone_from(&name));
        request(FrameRequest::Rename(id, name));
    });
    natives.add("disownOpener", || {
        change(identity().0, |entry| entry.info.opener = None);
        request(FrameRequest::DisownOpener);
    });
    natives.add("closePopup", |id: u32| {
        if change(NavigableId(id), |entry| std::mem::replace(&mut entry.is_closing, true)) == Some(false) {
            request_closing(NavigableId(id));
        }
    });
}
