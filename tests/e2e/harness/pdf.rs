//! Small English contracts as PDF, written out byte by byte so that no library stands between a test and its file.

const LINES_PER_PAGE: usize = 44;
const LINE_WIDTH: usize = 90;

const CLAUSES: &str = "\
SUPPLY AGREEMENT
This Supply Agreement is made on March 18, 2025 between Alder Pumps Inc. (the \"Supplier\") and Birch Water LLC (the \"Buyer\").
1. Payment
The Buyer shall pay each invoice by wire transfer within {days} days after the date of the invoice. Overdue amounts bear interest at 1.5% per month.
2. Confidentiality
Each party shall keep the other party's Confidential Information in confidence and shall not disclose it to any third party.
3. Termination
Either party may terminate this Agreement by written notice if the other party commits a material breach.
4. Limitation of Liability
Neither party shall be liable for indirect or consequential damages arising out of a breach of this Agreement.
5. Governing Law and Disputes
This Agreement is governed by the laws of the State of New York. Any dispute shall be finally settled by arbitration administered by the American Arbitration Association in New York.
";

/// Each `days` gives another file. `extra_items` lengthen its schedule, by about 14 to a page.
pub fn contract(days: usize, extra_items: usize) -> Vec<u8> {
    let items = (0..extra_items).map(|item| {
        format!("Item {item} of the schedule is a centrifugal pump of cast iron, which is packed on its own pallet and labelled with its number.\n")
    });
    of_text(&(CLAUSES.replace("{days}", &days.to_string()) + &items.collect::<String>()))
}

/// Each line of ASCII `text` becomes a paragraph.
pub fn of_text(text: &str) -> Vec<u8> {
    let lines = Vec::from_iter(text.lines().flat_map(|paragraph| wrap(paragraph).into_iter().chain([String::new()])));
    let pages = Vec::from_iter(lines.chunks(LINES_PER_PAGE));
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>",
            pages.len()
        ),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
    ];
    for page in pages {
        let escaped = page.iter().map(|line| line.replace('\\', "\\\\").replace('(', "\\(").replace(')', "\\)"));
        let content =
            format!("BT/F 11 Tf 14 TL 72 720 Td {}ET", escaped.map(|line| format!("({line})' ")).collect::<String>());
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = objects.len() + 1;
    format!("{file}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
        .into_bytes()
}

fn wrap(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
