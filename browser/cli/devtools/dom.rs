//! <https://chromedevtools.github.io/devtools-protocol/tot/DOM/>

use super::call::{Call, Error, Reply, done};
use super::page::Page;
use super::uploads;
use serde_json::{Value, json};

const NO_FRAME: &str = "Frame with the given id was not found.";

/// A document answers with quads in its own viewport. Each of its ancestors, in whichever process, moves them into
/// its own, and with `reveals` scrolls them into view.
async fn ask_for_quads(page: &Page, call: &Call, reveals: bool) -> Reply {
    let mut answer = page.forward(call).await?;
    let mut frame = page.frame(answer["frameId"].as_str().unwrap_or_default())?;
    while let Some(parent) = frame.place.parent {
        let params = json!({ "frameId": frame.id(), "quads": answer["quads"], "reveals": reveals });
        frame = page.frame(&parent.0.to_string())?;
        answer["quads"] = page.call(&frame, "DOM.outOfFrame", &params).await?["quads"].clone();
    }
    Ok(answer)
}

async fn box_model(page: &Page, call: &Call) -> Reply {
    let answer = ask_for_quads(page, call, false).await?;
    let Some([content, padding, border, margin]) = answer["quads"].as_array().map(Vec::as_slice) else {
        return Err(Error::new("Could not compute box model."));
    };
    let model = json!({
        "content": content,
        "padding": padding,
        "border": border,
        "margin": margin,
        "width": answer["width"],
        "height": answer["height"],
    });
    Ok(json!({ "model": model }))
}

async fn frame_owner(page: &Page, call: &Call) -> Reply {
    let params: Value = call.params()?;
    let frame = page.frame(params["frameId"].as_str().unwrap_or_default()).ok();
    let parent = frame.and_then(|frame| page.frame(&frame.place.parent?.0.to_string()).ok());
    page.call(&*parent.ok_or_else(|| Error::new(NO_FRAME))?, &call.method, &params).await
}

async fn set_files(page: &Page, call: &Call) -> Reply {
    let (frame, mut params) = (page.frame_for(call)?, call.params::<Value>()?);
    let files = params.get_mut("files").ok_or_else(|| Error::invalid("files is missing"))?;
    *files = uploads::read(files.take()).await?;
    page.call(&frame, &call.method, &params).await
}

pub async fn handle(page: &Page, call: &Call) -> Reply {
    match &*call.method {
        "DOM.describeNode" | "DOM.resolveNode" | "DOM.focus" => page.forward(call).await,
        "DOM.getContentQuads" => Ok(json!({ "quads": ask_for_quads(page, call, false).await?["quads"] })),
        "DOM.getBoxModel" => box_model(page, call).await,
        "DOM.scrollIntoViewIfNeeded" => ask_for_quads(page, call, true).await.and(done()),
        "DOM.getFrameOwner" => frame_owner(page, call).await,
        "DOM.setFileInputFiles" => set_files(page, call).await,
        // Its events are only about nodes that `DOM.getDocument` has given out, and there is no such method.
        "DOM.enable" | "DOM.disable" => done(),
        _ => call.unknown(),
    }
}
