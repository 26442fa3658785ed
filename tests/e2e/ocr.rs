//! Scans and models, through the commands.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use mupdf::pdf::PdfDocument;
use mupdf::{Buffer, Colorspace, Matrix};
use serde_json::{Value, json};
use skillmesh_document::page_ocr::MODEL_FILES;

use crate::harness::{Ran, Sandbox, pdf, repository, sample};

/// Filled by `make test`.
fn models() -> PathBuf {
    std::env::var_os("SKILLMESH_MODELS_DIR").map_or_else(|| repository().join(".tools/models"), PathBuf::from)
}

fn model(name: &str) -> Vec<u8> {
    fs::read(models().join(name)).unwrap()
}

fn with_models(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command(args);
    command.env("SKILLMESH_MODELS_DIR", models());
    command
}

/// The file with these pages, counted from 1, replaced by pictures of them at 200 dpi.
fn scanned(file: &[u8], pages: &[i32]) -> Vec<u8> {
    let mut pdf = PdfDocument::from_bytes(file).unwrap();
    for index in pages.iter().map(|number| number - 1) {
        let page = pdf.load_page(index).unwrap();
        let (bounds, scale) = (page.bounds().unwrap(), Matrix::new_scale(200.0 / 72.0, 200.0 / 72.0));
        let image = page.to_pixmap(&scale, &Colorspace::device_gray(), false, false).unwrap();
        let (width, height) = (image.width(), image.height());
        let start = format!("{} 0 0 {} 0 0 cm BI/W {width}/H {height}/CS/G/BPC 8 ID ", bounds.x1, bounds.y1);
        let content = Buffer::from_bytes(&[start.as_bytes(), image.samples(), b" EI"].concat()).unwrap();
        let mut stream = pdf.add_object(&pdf.new_dict().unwrap()).unwrap();
        stream.write_stream_buffer(&content).unwrap();
        pdf.find_page(index).unwrap().dict_put("Contents", stream).unwrap();
    }
    let mut bytes = Vec::new();
    pdf.write_to(&mut bytes).unwrap();
    bytes
}

fn listed(review: &Value, list: &str, keys: [&str; 2]) -> Vec<[Value; 2]> {
    review[list].as_array().unwrap().iter().map(|item| keys.map(|key| item[key].clone())).collect()
}

#[test]
fn a_scanned_contract_gives_the_fields_and_places_of_its_original_in_both_languages() {
    let sandbox = Sandbox::new();
    for (name, original, pages) in
        [("en", pdf::contract(45, 0), &[1][..]), ("zh", sample("equipment-purchase.pdf"), &[3, 4])]
    {
        sandbox.write(&format!("in/{name}-original.pdf"), &original);
        sandbox.write(&format!("in/{name}-scan.pdf"), scanned(&original, pages));
    }
    Ran::of(&mut with_models(&sandbox, &["review", "in", "--out", "out"])).exits(0);

    for [original, scan] in sandbox.reviews("out").as_chunks().0 {
        assert_eq!((&scan["unread_pages"], &scan["degraded"]), (&json!([]), &json!([])));
        assert_eq!(listed(scan, "fields", ["name", "value"]), listed(original, "fields", ["name", "value"]));
        let place = |review: &Value| {
            let field =
                listed(review, "fields", ["name", "regions"]).into_iter().find(|[name, _]| name == "late_interest");
            serde_json::from_value::<[f32; 4]>(field.unwrap()[1][0]["bbox"].clone()).unwrap()
        };
        assert!(
            place(scan).iter().zip(place(original)).all(|(a, b)| (a - b).abs() < 4.0),
            "{:?} {:?}",
            place(scan),
            place(original)
        );
        assert!(sandbox.path("out").join(scan["highlighted"].as_str().unwrap()).exists());
    }
    let parsed = Ran::of(&mut with_models(&sandbox, &["parse", "in/zh-scan.pdf"])).exits(0).json();
    assert_eq!([1, 2, 3].map(|index| &parsed["pages"][index]["source"]), ["text", "ocr", "ocr"]);
}

#[test]
fn without_models_or_time_the_review_degrades_and_the_next_run_mends_it() {
    for (code, remedy) in [("OCR_UNAVAILABLE", "skillmesh models fetch"), ("OCR_TIMEOUT", "timeout_ms")] {
        let sandbox = Sandbox::new();
        sandbox.write("in/a.pdf", scanned(&pdf::contract(45, 16), &[1]));
        sandbox.write("hasty.toml", "[skills.page-ocr]\ntimeout_ms = 20\n");
        let args = ["review", "in", "--out", "out"];
        let mut first = match code {
            "OCR_TIMEOUT" => with_models(&sandbox, &[&args[..], &["--config", "hasty.toml"]].concat()),
            _ => sandbox.command(&args),
        };
        Ran::of(&mut first).exits(0);

        let review = &sandbox.reviews("out")[0];
        assert_eq!((&review["status"], &review["unread_pages"]), (&json!("review_required"), &json!([1])));
        assert_eq!(review["degraded"][0]["code"], code);
        assert!(review["degraded"][0]["message"].as_str().unwrap().contains(remedy), "{}", review["degraded"]);
        let kinds: Vec<_> = listed(review, "findings", ["kind", "rule"]).into_iter().map(|[kind, _]| kind).collect();
        assert!(kinds.contains(&json!("undetermined")) && !kinds.contains(&json!("missing")), "{kinds:?}");

        Ran::of(&mut with_models(&sandbox, &args)).exits(0);
        let review = &sandbox.reviews("out")[0];
        assert_eq!((&review["unread_pages"], &review["degraded"]), (&json!([]), &json!([])));
        assert!(listed(review, "fields", ["name", "value"]).contains(&[json!("payment_due_days"), json!(45)]));
    }
}

/// A hub on loopback: its address, and the paths that it was asked for. `None` is a 404.
fn mock_hub(answer: fn(&str) -> Option<Vec<u8>>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, asked)) = (format!("http://{}/v6", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let (status, body) = answer(path.rsplit('/').next().unwrap()).map_or((404, Vec::new()), |body| (200, body));
            let _ = sender.send(path.to_owned());
            let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    (url, asked)
}

const INSTALLED: &str = ".local/share/skillmesh/models";

#[test]
fn fetch_downloads_only_what_is_missing_or_damaged() {
    let (sandbox, (hub, asked)) = (Sandbox::new(), mock_hub(|name| Some(model(name))));
    let [detector, recogniser] = ["/v6/det/PP-OCRv6_det_small.onnx", "/v6/rec/PP-OCRv6_rec_small.onnx"];
    sandbox.run(&["models", "check"]).exits(1).says("is missing");
    sandbox.run(&["models", "fetch", "--hub", &hub]).exits(0);
    assert_eq!(Vec::from_iter(asked.try_iter()), [detector, recogniser]);

    sandbox.write(&format!("{INSTALLED}/{}", MODEL_FILES[1].name), "cut short");
    sandbox.run(&["models", "check"]).exits(1).says("damaged");
    sandbox.run(&["models", "fetch", "--hub", &hub]).exits(0);
    assert_eq!(Vec::from_iter(asked.try_iter()), [recogniser]);
    sandbox.run(&["models", "check"]).exits(0);
}

#[test]
fn a_bad_download_installs_nothing() {
    let sandbox = Sandbox::new();
    for (hub, cause) in [
        (mock_hub(|_| None).0, "404"),
        (mock_hub(|_| Some(b"<html>Sign in</html>".to_vec())).0, "wrong SHA-256"),
        (mock_hub(|name| Some(model(name).repeat(2))).0, "larger than the model"),
    ] {
        sandbox.run(&["models", "fetch", "--hub", &hub]).exits(1).says(cause).says("--from");
        assert!(!sandbox.path(INSTALLED).exists());
    }
}

#[test]
fn fetch_takes_a_folder_or_the_wheel() {
    let sandbox = Sandbox::new();
    let mut wheel = zip::ZipWriter::new(fs::File::create(sandbox.path("rapidocr.whl")).unwrap());
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for file in MODEL_FILES {
        wheel.start_file(format!("rapidocr/models/{}", file.name), stored).unwrap();
        wheel.write_all(&model(file.name)).unwrap();
    }
    wheel.finish().unwrap();
    sandbox.write("notes.txt", "no wheel");
    for wrong in ["notes.txt", ".", "nowhere"] {
        sandbox.run(&["models", "fetch", "--from", wrong]).exits(1).says("the wheel of rapidocr");
    }
    for source in [models().to_str().unwrap(), "rapidocr.whl"] {
        sandbox.run(&["models", "fetch", "--from", source]).exits(0);
        sandbox.run(&["models", "check"]).exits(0);
        fs::remove_dir_all(sandbox.path(INSTALLED)).unwrap();
    }
}
