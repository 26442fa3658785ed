# English wording. Text is folded before it is matched: lower case, straight quotes, single spaces, and a tab between
# table cells. The few patterns with capitals in them find names, and see the text in its own case.
# <<name>> stands for another pattern. The lines of a long pattern are joined.
# A clue is [where it is looked for, its weight, its pattern]; a value is reported when its clues add up to over 0.

words:
  common: the of and to or by shall will with for this that any be is are as such which from not agreement party its at
  abbreviations: inc corp co ltd no nos mr mrs ms dr st ave blvd rd ste sec art para vs etc jr sr pty pte bros dept approx
    jan feb mar apr jun jul aug sep sept oct nov dec fig ref reg seq esq attn tel ph messrs
  sentence_openers: The This Each Either Neither If In Any All No Such Upon Notwithstanding Subject Except During For
    WHEREAS Whereas NOW It Both Unless Nothing Without On At As
  before_reference: section sections article articles clause clauses paragraph paragraphs exhibit schedule annex appendix
    version release subsection item rule no. attachment
  verbs: shall will is are agrees agree hereby must may means has have acknowledges warrants represents does be was
  forum_words: court courts state states federal district superior supreme county city circuit competent appropriate
    jurisdiction venue exclusive the of and or in for any such a an located sitting situated within at be shall will said these
    party parties agreement section article clause english chinese request arbitration notice rules accordance chancery
    u s action actions
  paying_roles: buyer lessee borrower client licensee transferee distributor employer sponsor

patterns:
  nothing: '^\W*(?:none|nil|n/a|not applicable|not used|reserved|intentionally (?:omitted|deleted|left blank))\W*$'
  prose: '\b(?:shall|will|hereby|means|whereas|agrees?|entered into|is made)\b.{20}|.{20}\b(?:shall|hereby|is made|entered into)\b'
  part.contents: '^(?:table of contents|contents|index)\b[^,]{0,12}(?:$|page|article|section|\d)'
  part.preface: '^(?:recitals?|background|witnesseth|preliminary statements?)\b.{0,3}$'
  part.preface_end: '^now,? therefore|agree(?:s|d)? as follows|^agreement\b|it is (?:hereby )?agreed|^terms\b|in consideration of'
  part.annex: '^(?:exhibit|schedule|annex|annexure|appendix|attachment) (?:no\. ?)?"?(?:[a-z]|\d\d?|[ivx]{1,4})(?:-\d+)?"?(?:$|[:.-]? ?$|(?::| -|-| to )[^.]{0,70}$| [a-z &,/-]{3,50}$)'
  part.signature: '^in witness whereof|^signed (?:for|by|on behalf)|^\[?signature page follows|^executed (?:as|by|this|on)|^by: ?(?:/s/|_)|^/s/|^(?:agreed|accepted) and (?:agreed|accepted)'

  number_word: 'one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty'
  spelt: '\b<<number_word>>(?:[ ,-]+(?:and[ -]|a[ -])*(?:<<number_word>>|hundred|thousand|million|billion|half|quarters?|tenth))*\b'
  figure: '\d(?:[\d,.]*\d)?'
  currency: 'us ?\$|u\.s\. ?\$|[a-z]{0,3}\$|€|£|¥|\b(?:usd|eur|gbp|rmb|cny|hkd|cad|aud|sgd|chf|jpy|ntd|inr)'
  currency_word: '(?:u\.?s\.? |united states |canadian |hong kong |australian |singapore )?dollars?|euros?|pounds sterling|yuan|usd|eur|rmb|gbp|chf'
  money: '<<currency>> ?<<figure>>(?: (?:thousand|million|billion))?|(?:<<figure>>(?: million| billion)?|<<spelt>>(?: and (?:\d\d|no)/100)?) <<currency_word>>\b(?: and <<spelt>> cents)?'
  money.between: '^(?: only)? ?\(? ?(?:say |us ?)?$'
  percent: '(?:\d+[ -])?\d/\d ?(?:%|per ?cent)|(?:\d+(?:\.\d+)?|\.\d+)(?: ?(?:½|¼|¾))? ?(?:%|‰|per ?cent(?:age points?)?)'
  rate: '(?:<<spelt>>(?: of one)?(?: per ?cent(?:age points?)?)? ?\( ?<<percent>> ?\)(?: per ?cent)?|<<spelt>> \(<<figure>>\) per ?cent|<<spelt>>(?: of one)? per ?cent|<<percent>>)'
  period: |-
    (?:<<spelt>>(?: ?\(\d+\))?|\b\d+(?: \(<<spelt>>\))?|\(\d+\))[ -]?(?:(?:calendar|business|working|consecutive|full|additional|banking|contract|successive)[ -])*(?:day|week|month|year)s?\b|
    \bnet[ -]\d+\b
  period.working: 'business|working|banking'
  month: '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?'
  day: '\d\d?(?: ?(?:s ?t|nd|rd|t ?h))?'
  date: |-
    \b<<month>>\.?[ _]*<<day>>[ _]*[,.]? ?\d{4}\b|
    (?:\b|_)(?:<<day>>|(?:twenty|thirty)?[ -]?(?:first|second|third|[a-z]{3,9}th))[_ ]*(?:day )?(?:of )?[ _-]*<<month>>[ _]*[,.-]? ?(?:day )?(?:of )?\d{4}\b|
    \b\d\d?/\d\d?/(?:\d{4}|\d\d)\b|\b\d{4}[./-]\d\d?[./-]\d\d?\b|\b\d\d?[.-]\d\d?[.-]\d{4}\b|\b\d\d-\d\d-\d\d\b
  date.year: '19[789]\d|20[0-4]\d|/\d\d?/\d\d'
  date.about: 'force|signed|effective|(?:takes?|into) effect|commenc|expir|terminat|\bterm\b|dated|entered into|made as of|in force|begin|start'
  date.gap: '(?:_+|\[[^\]a-z\d]{0,8}\]|this) ?(?:day of|,? ?(?:19|20)\d\d)|<<month>> ?(?:_+|\[[ _*]*\])? ?, ?(?:19|20)\d\d|(?:as of|dated) ?(?:_{2,}|\[[ _*]*\]|,)'
  date.blank: '(?:this |the )?(?:[_\d]+(?:st|nd|rd|th)? ?|\[[^\]]{0,8}\] ?)?day of[^;()]{0,24}?(?:19|20)[\d_]*|(?:<<month>>|_+|\[[ _*.]*\])[ _\[\]*]*,? ?(?:19|20)[\d_]*|, (?:19|20)\d\d|<<blank>>'
  date.article: '\b(?:this|the) $'
  date.signed: '(?:^|\t)date(?:d| signed)?\b|\bsigned\b'
  written_twice: '(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|teen|ty|hundred|dollars|cent) \([$\d]'
  blank: '_{2,}|\[(?:…|\.)+\*+(?:…|\.)+\]|\[[ *._]*\]|\*{3,}|\[(?:redacted|omitted)\]'

  preamble.between: '\b(?:between|among|amongst)\b:?|^parties:?'
  preamble.brackets: '\((?:[^()]|\([^()]*\))*\)|\bherei?n?after (?:\w+ ){0,4}"[^"]{1,40}"'
  preamble.quoted: '"[^"]{1,45}"'
  preamble.hereinafter: '^\((?:herei?n?after|herein|the \w+\)|\w+\)$)'
  preamble.unquoted: '[A-Z][A-Za-z&-]+(?: [A-Z][A-Za-z&-]*){0,2}'
  preamble.not_party: 'agreement|date\b|^(?:the )?part(?:y|ies)$|amendment|contract$|addendum|\bact\b|\*|^term$|^sec$|products?$|services$|territory|shares|stock|offering|plan$|commission|^[ivx]+$|^s$|translation|^pty$|^(?:uk|us|usa)$|exhibit|schedule|redacted|^mou$|\bsite$|software|program|\bterm$|^form$|^field$|deliverables|^fdic$'
  preamble.collective: '"(?:an? |the )?part(?:y|ies)[,.]?"|(?:as|together,?) the parties'
  preamble.collective_aside: '\([^()]*"part(?:y|ies)[,.]?"[^()]*\)|(?:both|each|individually|collectively|herei?n?after)[^()]*(?:"(?:an? |the )?part(?:y|ies)[,.]?"|the parties)'
  preamble.end: '^(?:whereas|recitals?|background|witnesseth|w i t n|now,? therefore|preliminary|r e c i|in consideration|article|table of contents|introduction|1\.? ?definitions)|\bagrees? as follows'
  preamble.goes_on: '^(?:and\b|\(?\d\))'
  preamble.joint: '\band\b:?|;|\n|&\n'
  preamble.filler: '^(?:[\s,;:.-]|and\b|\(?(?:\d|[a-z]|i+)\)|\d\. |on the one hand|between|of the (?:first|one) part)+'
  preamble.word: '(?:[A-Z0-9]|[a-z]+[-.]?[A-Z]|[a-z]+\.com|[^\x00-\x7f])[^\s,;:()"]*'
  preamble.words: '<<preamble.word>>(?:(?: (?:of|&|/|de|the|for|and|\([A-Z][A-Za-z. ]*\)))* <<preamble.word>>){0,8}'
  preamble.suffix: '(?i:inc\b\.?|corp\b\.?|l\.?l\.?c\b\.?|l\.?l\.?p\b\.?|l\.?p\b\.?|ltd\b\.?|plc\b|gmbh|ag\b|s\.?a\.?s?\b\.?|n\.?v\b\.?|b\.?v\b\.?|n\.a\.|s\.p\.a\.|s\.?r\.?l\b\.?|ab\b|a/s|co\b\.?(?:,? ?ltd\b\.?)?|k\.k\.)|(?:Incorporated|INCORPORATED|Corporation|CORPORATION|Limited|LIMITED|Company|COMPANY|Bank|BANK|Trust|TRUST|Funds?|FUNDS?|Association|ASSOCIATION)\b'
  preamble.organisation: '^<<preamble.words>>(?:, <<preamble.word>>(?: & <<preamble.word>>)?)??(?: \([A-Z][A-Za-z. ]*\))*,? <<preamble.suffix>>(?:,? <<preamble.suffix>>)*(?: (?:of|OF)(?: [A-Z][A-Za-z]+){1,2}(?: <<preamble.suffix>>)?)?'
  preamble.any_organisation: '<<preamble.words>>,? <<preamble.suffix>>'
  preamble.name: '^<<preamble.words>>'
  preamble.not_name: '^(?:this|whereas|dated?|the following|exhibit|for|in|as|each|its|a|an|by|on|at|effective|address|suite|attn|page|source|confidential|execution|\d+|<<month>>)\b(?:$|[^-])|agreement|contract\b|^\W*$|^(?:the )?(?:company|part(?:y|ies))$|^(?:the|such|title|name|you|we|and)$|^(?:witnesseth|recitals?)|^[a-z]\. '
  preamble.sign: '[("]|between|among'
  preamble.made: '\b(?:made|entered into|by and|concluded)\b'
  preamble.name_goes_on: '^,? (?:\(|limited|ltd|inc\b|co\b|corp|llc|under|company|holdings?)'
  preamble.trading_as: '\b(?:d/?b/?a/?|[af]/k/a|a\.k\.a\.|doing business as|(?:also|formerly) known as) [^,()]{2,50}(?:, inc\.)?'
  party.object: '\b(?:to|by|from|of|for|with|pay|against|on) (?:the )?$'
  party.bound: '^,? (?:shall|will|agrees?|must|should|hereby)\b'
  party.entitled: '^ (?:may|(?:shall|will) (?:be entitled|have the right|receive))'
  party.label: 'party [a-d]\b|seller|buyer|purchaser|supplier|vendor|licensor|licensee|lessor|lessee|landlord|tenant|lender|borrower|client|customer|contractor|consultant|distributor|employer|employee|service provider|franchisor|franchisee'
  party.entry: '(?:^|\t)(?:the )?<<party.label>>(?: ?\([^()]{1,24}\))? ?[:\t]'
  party.name_end: '[\t;(]|\b(?:address|legal representative|party [a-d]\b|by:)|, an? '
  party.organisation: '^[^:]{2,80}?\b(?i:<<preamble.suffix>>)(?:,? (?i:<<preamble.suffix>>))*'
  party.person: '^[a-z][a-z.-]+(?: [a-z.-]+){1,3}$'
  party.called: '\((?:herei?n?after|party [a-d])[^()]{0,40}\)'
  pay: '(?:shall|will|agrees to|must|should) pay\b'
  pay.not_price: 'damages|penalt|indemn|attorney|taxes|its own|refund'

  contract_amount: 'total |aggregate |purchase price|contract (?:price|sum|value|amount)|principal (?:amount|sum)|fee of|sum of|fees? (?:for|shall be|is)|lump'
  contract_amount.gap: '<<blank>>'
  payment_method: 'wire|\bt/t\b|telegraphic|bank transfer|electronic (?:funds? )?transfer|\bach\b|\beft\b|\bbacs\b|direct deposit|\bcheck\b|cheque|in cash|by cash|letters? of credit|acceptance bill|bills? of exchange'
  payment_due_days: 'days?\b|\bnet[ -]\d'
  payment_due_days.about: '\bpa(?:y|id)|\bdue\b|remit|\bnet[ -]\d|reimburse|settle'
  payment_due_days.gap: '<<blank>>\)? ?(?:calendar |business )?days'
  payment_due_days.with_report: '(?:paid|payable|\bpay|remit)[^;]*(?:(?:(?:concurrently|simultaneously|together|along) with|at the (?:same )?time)[^.;]{0,40}(?:report|statement))|(?:concurrently|simultaneously|together|along) with[^.;]{0,40}(?:report|statement)[^;]*(?:\bpay|remit)|(?:report|statement)s? (?:shall|will|must) be accompanied by[^.;]{0,20}(?:payment|check|remittance)|payments?[^.;]{0,40}(?:shall|will|must) accompany'
  payment_due_days.report: 'report|statement'
  trigger.after: '\b(?:after|of|from|following) [^,;.()]{3,90}'
  late_interest: 'interest (?:at|on|of|rate|charge|shall|will|there|from|equal|calc|accru|may|in the amount|per|to be)|bear interest|accrue interest|(?:pay|charge|with|to|plus) interest|late (?:payment|charge|fee)|(?:service|finance) charge|overdue|past due|delinquen|unpaid|pays? late|paid late|penalty'
  late_interest.base: '(?:prime(?: (?:lending|interest|commercial))?(?: rate)?|libor|sofr|euribor|base (?:lending )?rate|federal funds rate|discount rate|reference rate)'
  late_interest.floating: '<<late_interest.margin>>(?: per (?:annum|year))?,? (?:above|over|plus|in excess of|higher than) [^;%]{0,90}?\b<<late_interest.base>>\b|\b<<late_interest.base>>\b(?:[^;]{0,220}?(?:plus|\+) (?:an additional )?<<late_interest.margin>>)?'
  late_interest.legal: '(?:maximum|highest) (?:lawful |legal |interest )?rate[^.;,]{0,40}law|statutory (?:interest )?rate|legal rate'
  late_interest.excluded: '\bno (?:interest|late (?:fees?|charges?))[^.;]{0,60}(?:late|overdue|past due|delay)|(?:late|overdue)[^.;]{0,40}not (?:bear|accrue|carry) interest|late (?:payment )?(?:interest|fee|charge)s?[:\t] ?(?:none|nil|n/a|not applicable)'
  late_interest.gap: '<<blank>>'
  late_interest.margin: '<<rate>>|(?:\d+|<<spelt>>(?: \(\d+\))?|<<blank>>) (?:basis |percentage )?points?|<<blank>>(?: percent)?(?: ?\(<<blank>>%?\))?(?:%| percent| (?:basis |percentage )?points?)?'
  instalment: '% of the (?:total|contract|purchase|price|fee)|%\) of the (?:total|contract|purchase|price|fee)|%\)? (?:up)?on |%\)? (?:within|is payable|by t/t)|(?:first|second|third|fourth|final) instal'
  instalment.named: '(?:first|second|third|fourth|final) instal'
  instalment.cumulative: 'cumulative|up to|each month|monthly|each order'
  instalment.rest: 'balance|remainder|remaining'
  instalment.figure: '^[^.;]{0,40}\d'
  bank_account.label: '\b(?:account|acct\.?|a/c) ?(?:no\b\.?|number|#|:)[ :#]*|\biban\b[ :]*'
  bank_account.number: '^[\t:]*(?:\d(?:[ -]?\d){5,33}|[a-z]{2}\d\d(?: ?[a-z]{4})?(?: ?\d){8,30})'
  bank_account.gap: '(?:no\.?|number|#|:) ?<<blank>>'
  bank_account: '<<bank_account.label>>'
  bank_account.paid_into: '^ (?:shall|will|must) (?:pay|remit|wire|make)[^.]*$'
  penalty: 'liquidated damages|penalty of|as a penalty|penalty (?:is|shall be|equal)|termination (?:fee|charge)'
  penalty.mutual: '(?:either|each|a|the other|breaching|defaulting) party'
  liability_cap: 'exceed|limited to|in excess of|capped at'
  liability_cap.about: 'liab(?:le|ility)'
  liability_cap.limit: '(?:exceed|limited to|in excess of|capped at),? (?:[^.;]|\.\d){4,150}\b'
  liability_cap.formula: 'greater|lesser|higher|lower|times'
  liability_cap.lead: '^(?:exceed|limited to|in excess of|capped at),? '

  dispute: 'arbitra|court|venue|jurisdiction|be brought|be filed|proceedings in'
  dispute.either: 'either .*(?:arbitration.* or .*court|court.* or .*arbitration)|arbitration or (?:by |to |in )?(?:litigation|(?:a|the) court)|or (?:by |to )?arbitration'
  dispute.about: 'arbitra|\bcourts?\b|\bvenue|(?:exclusive|of) jurisdiction|jurisdiction of|(?:suit|action|litigation)s?\b[^.;]*be (?:filed|brought)|disputes?[^.;]*proceedings in'
  arbitration: 'arbitra'
  litigation: '\b(?:filed|brought|proceedings) (?:[a-z]+ )?in\b|\bcourts?\b|\bvenue\b|\bjurisdiction\b'
  place: '(?:[Tt]he |THE )?[A-Z][A-Za-z.''-]+(?:(?:,| of| OF| and| for| in)?(?: the)? [A-Z][A-Za-z.''-]+){0,7}'
  court: '\b(?:(?:<<court.kind>>|<<jurisdiction>>) )*courts?\b<<court.rest>>'
  court.kind: 'state|federal|or|and|and/or|district|superior|supreme|high|circuit|competent|appropriate|ordinary|commercial|local|people''s|county|u\.s\.'
  court.rest: '(?:[^.;:()]|\.[^ ]|\b(?:[a-z]|st|ft)\. ){0,140}'
  court.venue: '\b(?:venue|jurisdiction|forum|brought|filed|litigated)\b[^.;]{0,110}?\b(?:(?:be|lies?|is|rest)(?: [a-z]+ly)?(?: in)?|in) <<court.rest>>|\b(?:jurisdiction of|proceedings in) (?:the )?(?:state|county|city|province) of <<court.rest>>'
  court.place_before: '\b(?:[A-Z][a-z]{3,}(?: [A-Z][a-z]+){0,2},? |(?:San|Los|New|Tel) [A-Z][a-z]+(?: [A-Z][a-z]+)?,? )$'
  tribunal: |-
    (?i:american arbitration association|international chamber of commerce|judicial arbitration (?:and|&) mediation services?|
    london court of international arbitration|international cent(?:re|er) for dispute resolution|national arbitration forum)|
    \b(?:JAMS|J\.A\.M\.S\.?|AAA|ICC|CIETAC|HKIAC|SIAC|LCIA|ICDR|CPR|UNCITRAL|WIPO|FINRA|NASD)\b|
    (?:[A-Z][a-z]+ (?:and )?){1,7}Arbitration (?:Association|Commission|Cent(?:re|er)|Institute|Court|Committee|Board)|
    (?:Arbitration (?:Institute|Court|Foundation)|Court of Arbitration|Chamber of Commerce) of <<place>>
  tribunal.seat: '(?:(?i:held|conducted|place|seated|located|occur|arbitration|arbitrated|arbitrators?|decided|settled|resolved|Association|JAMS|AAA|\))(?: only| exclusively)?,? (?:in|at)|(?:seat|place|venue|location|site) (?:of|for) (?:the |such |any )?(?:arbitration|proceedings?)(?: \w+)? (?:shall be|will be|is)(?: in)?) <<place>>'
  forum.lead: '^(?:(?:held|conducted|place|seated|located|occur|arbitration|arbitrated|arbitrators?|decided|settled|resolved|association|jams|aaa|\))(?: only| exclusively)?,? (?:in|at)|(?:seat|place|venue|location|site) (?:of|for) [^.]*? (?:be|is)(?: in)?|(?:venue|jurisdiction|forum) for .*?\b(?:be|lies?|is|rest)(?: [a-z]+ly)?(?: in)?|(?:venue|jurisdiction|forum|brought|filed|litigated)\b.*?\b(?:(?:be|lies?|is|rest)(?: [a-z]+ly)?(?: in)?|in)|jurisdiction of|proceedings in|or|and|the) (?:the )?'
  forum.unnamed: '^(?:accordance|section|article|this|which|such|connection)\b|^english(?:$|[^ ]| [^c])|injunct|agency'
  forum.end: ',?(?: and| or)? (?:(?:each|either|both|neither|all|the) (?:of the )?part(?:y|ies)\b|each\b|for (?:the purposes?|purposes?|any|all|such|the (?:resolution|adjud|enforce|determ)|resolution)|over (?:any|all|such)|in (?:connection|any|respect|relation|accordance|all|the event|which)|with (?:respect|regard)|as (?:the|to)|to (?:resolve|settle|hear|the exclusion)|shall|will|hereby|irrevocably|expressly|venue for|if there|waives?|agrees?|consents?|submits?|pursuant|under|provided|except|solely|which|that|if|unless|at the time|regarding|arising|by|have|has|as well as)\b|(?:,? (?:and|or)|[,;])+ ?$|\.this'
  forum.described: '\bwhere\b|domicile|defendant|jurisdiction over party|^english courts?|principal (?:place|office)'
  governing_law: 'govern|construed|interpreted|laws? (?:of|shall|will|appl)|applicable law:'
  governing_law.about: '\blaws?\b'
  governing_law.other: '[Ll]aws? of (?:the )?(?:(?:State|Commonwealth|Province|Republic) of )?[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}'
  governing_law.name: '[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}$'
  governing_law.gap: '<<blank>>'
  jurisdiction: |-
    \b(?:alabama|alaska|arizona|arkansas|california|colorado|connecticut|delaware|florida|georgia|hawaii|idaho|illinois|indiana|iowa|
    kansas|kentucky|louisiana|maine|maryland|massachuss?etts?|michigan|minnesota|mississippi|missouri|montana|nebraska|nevada|
    new hampshire|new jersey|new mexico|new york|(?:north|south) (?:carolina|dakota)|ohio|oklahoma|oregon|pennsylvania|rhode island|
    tennessee|texas|utah|vermont|west virginia|virginia|washington|wisconsin|wyoming|district of columbia|puerto rico|
    ontario|quebec|british columbia|alberta|manitoba|nova scotia|saskatchewan|new brunswick|new south wales|victoria|queensland|
    england(?: and wales)?|english|scotland|united kingdom|ireland|irish|germany|german|france|french|switzerland|swiss|
    netherlands|dutch|belgium|belgian|luxembourg|spain|spanish|italy|italian|sweden|swedish|norway|denmark|danish|finland|austria|
    israel|israeli|japan|japanese|korea|singapore|hong kong|taiwan|people's republic of china|p\.?r\.?c|china|chinese|india|malaysia|
    australia|new zealand|canada|mexico|brazil|south africa|bermuda|cayman islands|british virgin islands|united states)\b
  effective_date.on_signing: '(?:effective|commenc\w+|begin\w*|force|effect)\b[^.;]{0,40}?\b(?:as of|on|upon|from|with|after) (?:the )?(?:date (?:hereof|first|and year|of (?:this|the) agreement|set forth above|above|noted below|written)|(?:la(?:st|ter) (?:of the )?(?:two )?)?(?:dates? )?(?:[a-z]+ ){0,5}(?:sign(?:ature|ing|ed)|execut(?:ion|ed))|day and year)|effective date"?\)? (?:of this agreement )?(?:means|shall mean|is|shall be) the (?:la(?:st|ter) )?date[^.;]{0,50}(?:first|of this|hereof|sign|execut)|(?:date (?:first|hereof|noted|set forth|written|of (?:the )?last sign)|last (?:date )?sign)[^.;()]{0,40}\([^()]{0,8}"effective date'
  effective_date.about: 'effective (?:as|on|upon|from|date"|beginning)|commence|begin|into (?:force|effect)|take effect|takes effect [a-z]'
  term: '\bterm\b|renew|terminat|in (?:full )?(?:force|effect)|extend|continues? for|runs? for|lasts? for|valid for'
  term.about: '\bterm\b|(?:agreement|contract)[^.;]*(?:continue|remain|in effect|in force|(?:effective|valid|runs?|lasts?) for)'
  term.other_start: '(?:from|following|after|on|upon) (?:the )?(?:date of )?(?:the )?(?:launch|first commercial|closing|acceptance|delivery|opening|completion|commercial|installation|go-live)'
  renewal.about: 'renew|automatically (?:be )?extend|extended (?:automatically|for)|successive'
  renewal.automatic: 'automatic|shall (?:be )?renew|will (?:be )?renew|evergreen|continue[^.;]{0,40}successive'
  renewal.denied: 'not (?:be )?(?:automatically|renew(?:ed)? automatic)|no automatic|automatically (?:terminat|expir)|insurance|letter of credit|mutual'
  termination.about: 'terminate|terminable|cancel'

  title.word: '(?:[A-Z0-9][^\s()":]*|&|-)'
  title.noun: 'Agreement|AGREEMENT|Contract\b|CONTRACT\b|Amendment|AMENDMENT|Addendum|ADDENDUM|Lease\b|LEASE\b|Guarant[ye]e?\b|GUARANT[YE]E?\b|Understanding|UNDERSTANDING|Purchase Order|PURCHASE ORDER|Statement of Work|STATEMENT OF WORK|Terms and Conditions|TERMS AND CONDITIONS|agreement$|contract$'
  title: '(?:<<title.word>> (?:(?:and|of|to|the|for|on) )*){0,12}?<<title.noun>>(?:(?: (?:No\.|NO\.|#) ?\d+| #?\d+)?(?: (?:to|TO) (?:the )?(?:<<title.word>> (?:(?:and|of|for) )*){0,10}?<<title.noun>>)?| AGREEMENT| Agreement)'
  title.bare: '^(?:\S{1,4}\. )?(?:(?:this|the|an?|such|entire|of) )?(?:agreement|contract|understanding)$|^\d+\. '
  title.lead: '^(?:exhibit \S+ |ex-\S+ |\d+(?:\.\d+)* |execution (?:copy|version) |confidential |this |the |- )+'
  title.line: '^(?:[a-z]-)?[A-Za-z(][^\s:]*(?: (?:[A-Z0-9(#&/\[-][^\s:]*|and|of|to|the|for|on|[^\x00-\x7f]+)){0,14}$'
  title.not_line: 'exhibit|^ex-|\b(?:inc|llc|ltd|corp|corporation|company|limited|l\.p)\b|confidential$|confidential treatment|execution|^this|between|\bcopy|version|page|\d{4}|\.$|^(?:and|by)$|redacted|omitted'
  title.about: 'agreement|contract|amendment|addendum|lease|guarant|understanding|purchase order|statement of work|terms and conditions'
  number: '(?:contract|agreement) (?:no\.?|number|#|ref\.?):? ?'
  number.value: '^[a-z]*[\d-][a-z\d/_-]{2,39}'
  base: '(?:entered into|parties to|party to|executed|amends?|amendment[^.]{0,40} to)[^;]{0,160}(?:agreement|contract|lease)[^;]{0,80}(?:dated|effective|as of|on [a-z]+ \d)'
  base.title: 'amendment[^.]{0,30} to |addendum[^.]{0,30} to '
  base.name: '(?:[A-Z][^\s()":]* (?:(?:and|of|for|&) )*){1,9}?(?:Agreement|AGREEMENT|Contract|CONTRACT|Lease|LEASE)'
  base.lead: '^(?:.* to )?(?:(?:the|this|whereas,?) )*'
  base.number: '(?:contract|agreement) (?:no\.?|number|#|ref\.?):? ?'
  contract.binds: '\bshall\b|\bagrees? (?:to|that|as)|\bhereby\b|this (?:agreement|contract)|\bthe parties\b|\b(?:either|each) party'
  contract.other_title: '^(?:tax )?invoice\b|^(?:meeting )?minutes\b|^curriculum vitae|^annual report|^press release|^user (?:guide|manual)|^abstract$|^receipt\b'
  stage.draft: '^\W*(?:confidential |preliminary )?draft\b|\bdraft (?:of|dated|v\d|for)|for discussion purposes|subject to contract'
  stage.template: '\bform of\b|\btemplate\b|\bspecimen\b|\bsample (?:agreement|contract)'
  stage.signed: '/s/|docusigned by|digitally signed by'
  stage.signatory: '^(?:signed|signature): ?[a-z]'
  redacted: '\*{3}|\* \* \*|\[\*+\]'
  amends: 'amendment|addendum|amending|variation|supplemental'
  repealed: '"([^"]{4,400})"[^."]{0,40}(?:is|are|shall be) (?:hereby )?(?:deleted|replaced|struck)|(?:deleting|striking|replacing) (?:the (?:words?|phrase|sentence|reference to) )?"([^"]{4,400})"|(?:changed|extended|reduced|increased|amended) from ([^.;]{1,60}?) to '

tables:
  currency:
    - [HKD, 'hk|hong kong']
    - [CAD, '\bcad|cdn|c\$|canadian']
    - [AUD, '\baud|\bau?\$|australian']
    - [SGD, 'sgd|\bs\$|singapore']
    - [TWD, '\bnt']
    - [EUR, 'eur|€']
    - [GBP, 'gbp|£|pounds']
    - [JPY, 'jpy']
    - [CNY, 'rmb|cny|yuan|¥']
    - [CHF, 'chf']
    - [INR, 'inr']
  period.unit: [[year, 'year'], [month, 'month'], [week, 'week']]
  rate.per_after:
    - [month, '^(?: \([^()]{0,8}\))?[^.;%]{0,40}?(?:(?:per|a|each|every|/) ?(?:full or partial |full )?(?:calendar )?month)|^\)?,? monthly|^ per (?:thirty|30)']
    - [year, '^[^.;%]{0,40}?(?:per (?:annum|year)|p\.a\.|annual|a year)']
    - [day, '^[^.;%]{0,40}?(?:(?:per|a|each|every) (?:calendar )?day|daily|per diem)']
    - [week, '^[^.;%]{0,40}?(?:per|each|every) (?:full )?week']
    - [month, '^[^.;%]*per month']
    - [year, '^[^.;%]*per annum']
  rate.per_before:
    - [year, '(?:annual|per annum|yearly)[^.;%]{0,50}$']
    - [month, '(?:monthly|each month|per month)[^.;%]{0,50}$']
    - [day, '(?:daily|each day|per day|every day)[^.;%]{0,50}$|(?:each|every|per) day (?:of (?:the |such )?delay|late|overdue)[^.;%]*$']
    - [week, '(?:weekly|each (?:full )?week)[^.;%]{0,50}$']
  gap: [[redacted, '\*|redacted|omitted']]
  payment_method:
    - [wire_transfer, 'wire|t/t|telegraphic']
    - [bank_transfer, 'transfer|ach|eft|bacs|deposit']
    - [cheque, 'che']
    - [cash, 'cash']
    - [letter_of_credit, 'credit']
    - [acceptance_bill, 'bill']
  jurisdiction:
    - [England, '^english']
    - [Germany, '^german']
    - [France, '^french']
    - [Switzerland, '^swiss']
    - [Netherlands, '^dutch']
    - [Belgium, '^belgian']
    - [Spain, '^spanish']
    - [Italy, '^italian']
    - [Sweden, '^swedish']
    - [Denmark, '^danish']
    - [Ireland, '^irish']
    - [Israel, '^israeli']
    - [Japan, '^japanese']
    - [Massachusetts, '^massa']
    - [China, '^chinese|^p\.?r\.?c']
  role.letter: [[letter, '^Party [A-D]$']]
  role:
    - [buyer, 'buyer|purchaser']
    - [seller, 'seller|supplier|vendor|manufacturer']
    - [lessee, 'lessee|tenant']
    - [lessor, 'lessor|landlord']
    - [borrower, 'borrower']
    - [lender, 'lender']
    - [subcontractor, 'subcontractor']
    - [contractor, 'contractor']
    - [client, 'client|customer|shipper']
    - [provider, 'provider|consultant|developer|carrier|transporter|advis[eo]r|servicer|^agent']
    - [licensee, 'licensee|franchisee']
    - [licensor, 'licensor|franchisor']
    - [transferee, 'assignee|transferee']
    - [transferor, 'assignor|transferor']
    - [distributor, 'distributor|reseller|dealer']
    - [employer, 'employer']
    - [employee, 'employee|executive']
    - [sponsor, '^sponsor']
    - [guarantor, 'guarantor']
  kind:
    - [amendment, 'amendment|addendum|supplemental agreement|amending|variation|modification agreement']
    - [nda, 'disclosure|confidentiality|secrecy']
    - [employment, 'employment']
    - [loan, 'loan|credit|facility']
    - [guarantee, 'guarant|pledge|security agreement']
    - [gift, 'gift|donation']
    - [lease, 'lease|tenancy|rental']
    - [distribution, 'distribut|resell|dealer']
    - [licence, 'licen[cs]|franchise|intellectual property']
    - [construction, 'construction|subcontract']
    - [transport, 'transport|carriage|logistics|freight']
    - [sale, 'sale|purchase|supply|manufactur']
    - [service, 'servic|consult|maintenance|hosting|outsourc|agency|support|statement of work|development']
    - [cooperation, 'collaborat|co-?operat|alliance|joint venture|partner|co-brand|promot|sponsor|marketing|affiliate|endorse']

clues:
  title:
    - [before, 1.5, '^(?:exhibit \S+ )?$']
    - [after, 1, '^\W*$|^ \((?:the |this |herei)|^ this |^ (?:is|dated|between|by and)']
    - [sentence, -4, 'confidential treatment|omitted|redacted|securities and exchange|filed separately|has been']
    - [value, -1, '^(?:amendment|addendum|lease)$']
  contract_amount:
    - [before, 3.6, '(?:(?:total|aggregate) (?:contract |purchase |project )?(?:price|value|consideration|fees?|compensation|cost)|contract (?:price|sum|value|amount)|purchase price|principal (?:amount|sum))[^.;$%]{0,70}$']
    - [before, 2, '(?:(?:total|aggregate) (?:annual )?(?:amount|sum)|total of|(?:fixed|flat|lump.sum|one-time) (?:fee|sum|price|payment)|fees? for (?:the |this )?(?:project|services))[^.;$%]{0,50}$']
    - [before, 0.9, 'pay [^.;$%]{0,60}(?:the sum|a fee) of $']
    - [sentence, -5, 'liab|insur|coverage|damages|exceed|in excess|more than|less than|at least|threshold|per share|net sales|example|minimum|if ']
    - [after, -4, '^\)? ?(?:per|/|each|a (?:month|year))']
    - [sentence, -2.2, 'expected|estimated|target|anticipated|milestone|\bnotes\b|per (?:one|unit|ton|month)']
    - [sentence, 0.7, '\bpa(?:y|id)']
  payment_method:
    - [before, 2.6, '(?:pa(?:y|id)|remit|made|settle)[^.;]*(?:\bby|\bvia|\bthrough|form of|\bor|,|accepted are) (?:[a-z'']+ ){0,3}$|(?:pa(?:y|id)|made)[^.;]{0,60}$']
    - [sentence, 0.8, 'payments?|invoice|fees?\b|price']
    - [value, -0.9, '.']
    - [after, -5, '^(?:less|line|s\b|d? (?:service|fraud|center|communi)|-| (?:the|that|for|on)\b)']
    - [before, -5, '(?:background|credit|spot|reference|to|not|whether) $']
    - [value, -1, 'cash']
    - [value, 0.8, 'wire|t/t|transfer|credit']
    - [sentence, -1.5, 'terminat|confirmation']
  payment_due_days:
    - [before, 2.6, '(?:\bpay|\bpaid|payable|\bdue|remit|payments?[^.;]{0,70}\bmade|make (?:[a-z]+ )?payments?|settled?)\b[^;]*(?:within|later than|before|in|net|due|payable) (?:a period of )?$']
    - [before, 1.2, '(?:\bpay|\bpaid|payable|\bdue|remit|made)\b[^;,]{0,40}(?:within|later than|net) $']
    - [after, 2.4, '^[^;]*(?:shall|will|must|agrees to) (?:[a-z]+ )?(?:pay|remit|make (?:a )?payment)\b']
    - [before, 0.4, '(?:within|later than) $']
    - [value, 3.4, '^net']
    - [before, 3, '\bnet $|terms (?:are|shall be|of payment are|will be) $|payment terms?: $']
    - [after, 1.3, '^[^.;]{0,60}(?:invoice|statement|bill)']
    - [after, 0.5, '^[^.;]{0,30}(?:end|close|last day) of']
    - [heading, 0.8, 'pay|invoic|fee|compensation|price|royalt|billing|consideration']
    - [heading, -2.2, 'terminat|default|indemn|audit|insur|dispute|arbitra|warrant|tax|record|infring|recall']
    - [sentence, -2.6, 'terminat|\bcure|breach|default|audit|underpa|overpa|deficien|refund|arbitra|indemn|discrepanc|bankrupt']
    - [sentence, -1.2, 'reimburs|expenses|\btax']
    - [before, -2.2, '(?:not (?:been )?(?:paid|made|received|pay)|fails? to|unpaid|notif|notice|dispute[sd]? (?:any|an|the))[^.;]{0,60}$']
    - [after, -3, '^.{0,3}(?:prior|written|advance|notice|past|late|overdue|before|period|in advance|(?:of|after|from|following) (?:the |its |their )?(?:applicable |respective )?(?:due|date (?:[a-z]+ ){1,4}due))']
    - [value, -1, '.']
    - [sentence, -1.6, '^(?:\S+ )?(?:if|in the event)\b']
    - [after, -2.2, '^[^.;]*(?:shall|will|,) (?:deliver|furnish|provide|submit|send)\b']
    - [before, -2.2, '(?:shall|will) (?:deliver|furnish|submit|ship|replace|repair|notify)\b[^;]*$|closing']
    - [before, 1.2, '(?:pay|paid|payable|payments?)\b[^;]*\bwithin $']
    - [after, 5.4, '^[^;]*(?:paid|payment|payable) (?:[a-z]+ )?with (?:the|such|each|that) (?:[a-z]+ )?(?:report|statement)|^[^;]*(?:together with|accompanied by) (?:the |a )?payment']
    - [before, -2, 'fail(?:s|ure)? to pay[^.;]*$|delay[^.;]{0,12}$']
    - [before, 2.6, '(?:\b(?:is|are|be|and|becomes?|falls?) (?:due|payable|paid)(?: in full)?|payments? [^.;]{0,40}made|\bpay[^;]*(?:balance|remainder)) $|(?:payable|\bdue|\bpaid)\b[^;]*(?:later|earlier) of[^;]* or $']
    - [next, 4.8, '<<payment_due_days.with_report>>']
    - [after, -3, '^ (?:of|after|from|following) [^.;,]{0,30}(?:termination|expiration)(?: or \w+)?(?:$|[.,;]| date| of (?:this|the) (?:agreement|contract|franchise))']
    - [before, -2, '^(?:\S+ )?if [^,]*$|claimant|written claim|shortfall']
    - [after, -1.5, '^ (?:prior to|before) ']
  late_interest:
    - [sentence, 3.5, '\blate\b|overdue|past.due|delinquen|unpaid|not (?:been )?(?:paid|made|received)|fails? to (?:pay|make)|when due|due date|arrears|outstanding|date (?:such payment (?:is|was) )?due|delay(?:ed)? (?:in |of )?pay']
    - [sentence, 1.2, 'interest|late (?:payment )?(?:charge|fee)|(?:service|finance) charge|penalty']
    - [heading, 1, '\blate\b|overdue|interest|delinquen|past due']
    - [sentence, -3, 'deliver(?:y|ed) late|late deliver|delayed goods|ownership|equity|membership|voting|shares']
    - [sentence, -1.2, 'audit|underpa|overpa']
    - [before, -4, '(?:more than|exceeds?|in excess of|greater than|at least|by) $']
    - [after, -4, '^ or (?:more|greater)']
    - [value, -1.8, '.']
    - [after, 0.5, '^[^.;]{0,40}(?:per|a|each) (?:month|annum|year|day)']
    - [value, -3, '^100(?:\.0+)? ?%|hundred percent']
  instalment:
    - [sentence, 2, '\bpa(?:y|id)|\bdue\b|remit|instal']
    - [lead, 1.5, 'as follows|instal|schedule']
    - [sentence, 1.4, 'upon |on (?:sign|deliver|accept|complet|execut)|advance|deposit|after ']
    - [sentence, -6, 'interest|late|penalt|damages|royalt|discount|commission|cancel|terminat|refund|exceed|more than|less than|credit|increase|revenue|net sales|shares']
    - [value, -2, '.']
  bank_account:
    - [value, 1, '.']
    - [lead, 1, 'pay|wire|remit']
  penalty:
    - [sentence, 3, '\bpa(?:y|id)|entitled|liable|charge']
    - [sentence, -4, 'without (?:any )?(?:penalty|payment)|no termination|perjury']
  liability_cap:
    - [before, 3.4, 'liabilit(?:y|ies)[^;]*(?:not|be|is|event|circumstances?|case)[^;]*$|(?:event|circumstances?)[^;]*liab[^;]*$']
    - [sentence, 1, '(?:aggregate|total|maximum|cumulative|entire) (?:\w+ )?liability']
    - [before, -6, '(?:but|is|are|including,?) not (?:be )?$|\bnot $']
    - [value, 3, '^exceed']
    - [value, -3, '^(?:exceed|in excess of|limited to),? (?:[a-z]+ ){0,2}(?:days|those|any|its (?:auth|ob))']
    - [value, 1.5, 'amount|fees?\b|paid|\$|price|sum\b|value|dollars|\*']
    - [sentence, -5, 'insur|deductible']
    - [value, -4, '.']
    - [sentence, 2, '(?:not|no event|no circumstances?|no case)[^;]*(?:exceed|in excess)|liability[^;]*(?:be|is) (?:limited|capped)']
    - [value, -2, ' of$']
  arbitration:
    - [before, 3.2, '(?:settled|resolved|determined|decided|submit(?:ted)?|refer(?:red)?|subject|resolve|settle|adjudicated)\b[^.;]*\b(?:by|to|through|in|under|via|before|with) (?:[a-z,]+ ){0,6}$|(?:shall|will|must) (?:be (?:finally )?)?$|agrees? to $']
    - [before, 1, '(?:binding|final|mandatory),? (?:[a-z]+ )?$']
    - [before, 2, '(?:apply for|initiate|commence|demand|invoke|request|elect) (?:an? |binding )*$']
    - [sentence, 0.8, 'dispute|controvers|claim|differen']
    - [heading, 0.8, 'arbitra|dispute']
    - [before, -5, '\bnot (?:be )?(?:subject|submitted|required)[^.;]{0,20}$']
    - [sentence, -1.5, 'prevailing|attorneys|pending|threatened|indemn']
    - [value, -1, '.']
    - [before, -4, '\b(?:court|agency|body),? (?:or )?(?:an |any )?$|such as $']
    - [after, -4, '^tor,? or (?:a |any )?court']
  litigation:
    - [sentence, 3, '\b(?:submi|consent|attorn(?:s|ed)?\b|agree[sd]?\b|subject(?:s|ed)? (?:[a-z]+ )?to the|accept)[^;]*\b(?:jurisdiction|venue)|(?:resolved|settled) by [a-z ]{0,20}proceedings in|\b(?:venue|jurisdiction) for [^.;]{0,120}\b(?:is|be) |exclusive (?:personal )?(?:jurisdiction|venue|forum)|(?:jurisdiction|venue)[^.;]*(?:shall|will) (?:be|lie|rest)|courts?[^.;]*(?:shall|will|to) have [a-z -]{0,30}jurisdiction|(?:brought|litigated|filed|instituted|initiated|maintained|commenced|resolved|heard|adjudicated|tried|settled|submitted|determined|bring [^.;]{0,50}|legal action|lawsuit|suit) (?:[a-z]+ ){0,4}(?:in|before|by|to|with) [^.;]{0,70}courts?\b|(?:must|shall|may only) be (?:filed|brought) (?:[a-z]+ )?in|venue[^.;]{0,80}\b(?:lies|is) in|as the competent court|place of jurisdiction']
    - [sentence, 0.8, 'dispute|controvers|\baction|proceeding|\bsuit|litigation|claim']
    - [sentence, 0.6, 'exclusive']
    - [heading, 0.8, 'jurisdiction|venue|forum|governing|dispute|law']
    - [sentence, -2.6, 'injuncti|equitable|interim|provisional|award|bankrupt|invalid|unenforceable|subpoena|regulatory|\btax|disclos|infring|indemn']
    - [sentence, -1.5, 'court of competent jurisdiction[,.]|any court having jurisdiction']
    - [value, -1.3, '.']
    - [sentence, -1.5, 'arbitra']
    - [sentence, -1.5, 'shall mean|\bmeans\b']
    - [sentence, -2.6, 'prevailing party|(?:body|agency|authority) having jurisdiction over|is pending|threatened|conflict with any|violate any']
    - [before, -3, '\b(?:each|any|a) (?:\w+ (?:and|or) )$']
  governing_law:
    - [before, 2.6, 'laws?,? (?:\([^()]*\) )?(?:and \w+ )?(?:of|in|applicable in|in force in|in effect in|prevailing in) (?:the )?(?:(?:state|commonwealth|province|republic|kingdom|federal republic) of (?:the )?)?$']
    - [after, 2.6, '^(?: state| substantive| internal)? laws?\b']
    - [before, 1.2, '(?:state|commonwealth|province) of $']
    - [sentence, 2.2, '\bgovern(?:ed|s|ing law)?\b|construed|interpreted|enforced|laws?[^.;]{0,50}(?:shall|will) (?:apply|control)|subject to the laws|applicable law:']
    - [sentence, 0.6, '(?:this|the) (?:agreement|contract|amendment)']
    - [heading, 1, 'governing|applicable law|choice of law|\blaw\b']
    - [before, -5, '(?:organi[sz]ed|incorporated|existing|formed|established|registered|standing|chartered)[^.;]{0,50}$']
    - [value, -1.6, 'united states|canada']
    - [sentence, -0.8, 'arbitra']
    - [value, -3, '.']
  agreement_date:
    - [before, 2.4, '(?:made|entered into|dated?|executed|signed|concluded|agreement)\b(?:[^.;]{0,40}(?:as of|on|this|effective))?:?,? (?:the |this )?$']
    - [before, -0.7, 'effective[^.;]{0,20}$']
    - [before, -3.4, '(?:that certain|entered into an?|parties to|party to|pursuant to|under the|prior|previous|original)\b[^;]*$|(?:until|through|ending|expir\w+|since|before|source:.*|filed.*) (?:on )?$']
    - [sentence, -1.5, '^whereas|^source:']
    - [sentence, 1.8, '^(?:this|the present) [^.;]*(?:is|was) (?:hereby )?(?:made|entered|dated)|^(?:signed|executed|dated)\b']
    - [before, -2.6, '(?:amendment|addendum)[^;]* to (?:the |that )[^;]*(?:agreement|contract)"?\)?[^;,]{0,40}(?:dated|entered into on|effective)(?: as of)? $|(?:powers?|board|conferred)[^;]{0,30}$']
  effective_date:
    - [after, 4, '^[^.;()]{0,30}\([^()]{0,50}effective date']
    - [before, 4, 'effective date"?(?: of this agreement)?(?::|\t| is| of| means| shall (?:mean|be)| will be)?,? (?:the |as of )?$']
    - [before, 3, '(?:effective|into (?:force|effect)|takes? effect)(?: [a-z]+){0,6},? $']
    - [before, 2.6, '(?:term|agreement|contract)\b[^;]*(?:commenc|begin|start)[a-z]*(?: [a-z]+){0,3} $']
    - [after, 2, '^[^.;()]{0,10}\([^()]{0,30}(?:commencement|start) date']
    - [before, -3.4, '(?:that certain|entered into an?|parties to|party to|pursuant to|prior|previous|original)\b[^;]*$|(?:until|through|ending|expir\w+) (?:on )?$']
    - [value, -1, '.']
    - [before, 3, '(?:effective|commencement|start) date[^.;]{0,50}(?::|\t|\bis|\bbe|means:?) ?$|(?:^|\t)(?:contract )?start: ?$']
    - [previous, 2.6, '^(?:effective|commencement) date:?$']
    - [sentence, -2, 'supersedes?|supercedes?|terminated by']
  expiration_date:
    - [before, 2.6, '(?:until|through|ending|ends?|expires?|expiring|terminates?|terminating|conclude|including|\d,? to)(?: (?:automatically|on|at|midnight|as of|the))*,? $']
    - [before, 4, '(?:expiration|expiry|end|termination) date"?(?::|\t| is| means| shall (?:mean|be))? $']
    - [sentence, 2, '\bterm\b|this (?:agreement|contract) (?:shall|will|is|expires)']
    - [heading, 0.8, '\bterm\b|duration']
    - [sentence, -1.5, 'option|warrant|exclusiv|price']
    - [value, -2.3, '.']
  term:
    - [before, 2.6, '(?:(?:term|period) of|\bfor|shall be|will be|\bis|expire|terminate|continue|ending|until|end) (?:an? |the )?(?:initial |period of |term of |date )*$']
    - [after, 2, '^\)? (?:initial )?term']
    - [sentence, 1.6, '(?:initial term|term of this|the term)\b|(?:agreement|contract)[^.;]*(?:continue|remain|in effect|in force|(?:valid|runs?|lasts?) for)']
    - [heading, 0.8, '\bterm\b|duration']
    - [before, -4, '(?:renew|extend|successive|additional|thereafter|surviv|following|after)[^.;]{0,60}$']
    - [after, -3.5, '^.{0,2} (?:prior|written|notice|before|thereafter|(?:after|following) (?:the )?(?:term|expir|end))']
    - [sentence, -3, 'during the term|confidential|warrant|insur|records|solicit|compet']
    - [value, -1.5, 'day']
    - [value, -1.8, '.']
    - [sentence, -2.5, 'royalty term|chair|serve for']
    - [sentence, 0.7, 'initial term|term of (?:this|the) (?:agreement|contract)']
    - [before, -4, '(?:default|failure|breach|delay) (?:[a-z]+ ){0,3}(?:continu|remain)[^.;]*$|\b(?:has not|fails to) [^.;,]*$']
    - [sentence, -2.5, '^(?:\(?\S{1,4}\)? )?(?:in the event|if|the \w+ (?:\([^()]*\) )?fails)\b']
  renewal_term:
    - [before, 3.2, '(?:renew|extend|successive|additional|consecutive|further)[^.;]{0,70}$']
    - [value, 3, 'additional|successive']
    - [after, -5, '^.{0,2} (?:prior|written|notice|before|advance|in advance|of\b)']
    - [value, -3, 'day']
    - [sentence, -3, 'insur|warrant|letter of credit']
  renewal_notice_days:
    - [after, 2.4, '^.{0,2} (?:prior|(?:advance )?written|notice|before|advance|in advance)']
    - [sentence, 1.4, 'noti[cf]']
    - [sentence, -4, 'insur|polic(?:y|ies)|price|letter of credit']
    - [value, -1, '.']
  termination_notice_days:
    - [after, 2.2, '^.{0,2} (?:(?:prior|advance|written|of) )*notice']
    - [before, 2.2, 'notice (?:of|period of) (?:at least |not less than )?$']
    - [sentence, 1.4, 'without cause|convenience|any reason|at any time|no reason']
    - [sentence, -3, 'breach|default|\bcure|insur|polic(?:y|ies)|fail|bankrupt|force majeure']
    - [value, -0.6, '.']
