//! Prepares the manual for rustdoc, which copies no pictures and knows its pages by other names.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=build.rs");
    // A vendored copy may come without its manual, and still has to build.
    let Ok(files) = fs::read_dir("docs") else { return Ok(()) };
    println!("cargo:rerun-if-changed=docs");
    for file in files {
        if let Some(name) = file?.file_name().to_string_lossy().strip_suffix(".md") {
            let page = for_rustdoc(&fs::read_to_string(format!("docs/{name}.md"))?)?;
            fs::write(Path::new(&env::var("OUT_DIR")?).join(name.replace('-', "_") + ".md"), page)?;
        }
    }
    Ok(())
}

/// The title becomes the summary, links lead to modules, and pictures are written into the page.
fn for_rustdoc(markdown: &str) -> Result<String, Box<dyn Error>> {
    let mut pieces = markdown.trim_start_matches("# ").split("](");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (target, rest) = piece.split_once(')').ok_or("a link has no end")?;
        let target = match target.split_once('.') {
            _ if target.starts_with("http") || target.starts_with('#') => target.to_owned(),
            Some((name, anchor)) if !target.contains('/') => {
                format!(
                    "crate::manual::{}{}",
                    name.replace('-', "_"),
                    anchor.trim_start_matches("md")
                )
            }
            Some((_, kind)) if target.starts_with("images/") => {
                let bytes = fs::read(Path::new("docs").join(target))?;
                format!("data:image/{},{}", kind.replace("svg", "svg+xml"), percent_encoded(&bytes))
            }
            // Only the repository has this file, so its name is left as plain text.
            _ => {
                page.remove(page.rfind('[').ok_or("a link has no start")?);
                page += rest;
                continue;
            }
        };
        page += &format!("]({target}){rest}");
    }
    Ok(page)
}

fn percent_encoded(bytes: &[u8]) -> String {
    let encoded = |&byte: &u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02x}"),
    };
    bytes.iter().map(encoded).collect()
}
