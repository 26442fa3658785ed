# The default playbook. Copy it, or extend it from a file of your own: docs/playbooks.md explains every key.
#
# In headings and wording, `a|b` is either phrase, `+` joins parts that must all be in one sentence, and `!` starts a
# part that must not be. An English phrase matches the start of a word, or a whole word if it ends with `$`.
name: commercial
description: Payment, liability, disputes, termination and confidentiality in Chinese and English commercial contracts.

clauses:
  payment:
    title: { en: the payment clause, zh: 付款条款 }
    holds: [payment_due_days, payment_method]
    headings:
      - 付款|支付|结算|价款|货款|费用|报酬|酬金|租金|押金|还本|付息|还款|拨付|收费|服务费|运费|代理费|佣金|仓储费|保管费|工程款|电费|给付|价金|缴费|结账|钱款|款项|经费|酬劳|账期|计费|对价|运杂费|加工费|造价|回款|费 + !违约|争议|运输方式|费用负担|费用承担|消费|免费|浪费|税费|律师费|诉讼费|仲裁费|保险费|欠费
      - payment|fee$|fees$|compensation|price|pricing|royalt|invoic|consideration|remuneration|commission|billing|charges|salary|rent$|revenue shar + !attorney|legal fee|fees and expenses|costs and fees|terminat|worker|definition|securities|tax|audit|record
    topic:
      - 付|结算|结清|缴|交纳|收取|汇|元|还款|归还|款|费|账|给|票|%
      - pay|paid|invoice|fee$|fees$|price|royalt|due$|remit|compensat|charge|commission|salary|rent$|dollars
    wording:
      - 支付|付清|结清|缴付|交纳|缴纳|拨付|给付|预付|付给|付款|结算|汇入|划入|收取|收费 + 价款|货款|款项|租金|报酬|酬金|服务费|代理费|运费|工程款|进度款|本金|利息|佣金|押金|定金|余款|尾款|预付款|费用|总价|电费|加工费|保管费|仓储费 + 日内|天内|日前|一次性|分期|按月|每月|按季|转账|电汇|现金|账户|%|元|时间|方式|标准|时支付|后支付|直接向 + !违约|赔偿|逾期|滞纳金|罚|解除|争议|退还|有权
      - 支付|付清|结清|缴付|交纳|缴纳|缴清|交清|拨付|给付|预付|付给|付款|付讫|先付|再付|付至|汇入|汇至|汇付|划入|划至|划付|电汇|转账|清偿|偿还 + 日内|天内|月内|日以内|天以内|日之内|天之内|月结|一次付|一次性|一次结|按月|按季|分期 + !违约|赔偿|逾期|滞纳金|罚|解除|争议|退还|返还|补偿|工资|保险|税款|未
      - 转账给|转账至|汇给|打给|打到|转给|交给|交清|了结|结清|付给|付清|支付给|汇至|汇到 + 费|款|租金|酬 + 每月|每季|每年|每期|日前|日内|天内|当天|当日|一次 + !违约|赔|逾期|罚|退|解除
      - 货到付款|款到发货|先款后货|先货后款|现款现货|月结|账期 + !违约|逾期|超过
      - 付款期限为|支付期限为|付款方式为|支付方式为|结算方式为|付款采用|付款日为|首款|首付款|尾款|余款|付至 + 日|天|周|转账|电汇|汇票|支票|信用证 + !违约|逾期|退|解除|另行|另议
      - shall pay|will pay|agrees to pay|must pay|should pay|shall remit|will remit|shall be paid|will be paid|to be paid|must be paid|payable|shall be due|are due|is due|shall invoice|will invoice|shall charge|shall make payment|shall receive|shall be entitled to receive|shall compensate|is paid|be charged|shall forward|shall reimburse|will reimburse + $|fee$|fees$|price|royalt|invoice|commission|compensation|salary|rent$|sum of|amount of|an amount|instal|dollars|usd|£|€|%|per month|per year|per annum|revenue|net proceeds|margin|deposit|payment + !indemn|attorney|damages|terminat|tax|arbitra|audit|means$|insur|infring|prevailing|liab
      - late payment|late charge|late fee|overdue|past due + interest|charge|penalty|%
      - payment + shall be made|will be made|terms are|net 30|net thirty|wire transfer + !terminat|indemn
      - terms are net|terms shall be net|cash on delivery|cash upon delivery
      - fee is|fees are|fee shall be|fees shall be|fee will be|fees will be|price is|price shall be|price will be + $|usd|per month|per year|% + !terminat|means$
      - agrees to share|shall share|will share|shall split|will split + revenue|profit|proceeds + %|percent|equally
    unless:
      - 不作约定|另议|另行约定|另行协商|另行商定|另签|互不支付|不收取任何 + 付款|支付|价款|费用 + !日内|元
      - 不涉及|互不收取|互不承担|不发生|不产生 + 费用|款项|付款|资金 + !日内|元|支付给|除

  breach_liability:
    title: { en: the clause on liability for breach, zh: 违约责任条款 }
    holds: [late_interest]
    headings:
      - 违约|赔偿|罚则|救济|责任|后果|索赔|处罚|违反|迟付|迟交|迟延|延误|逾期|欠费|货损|奖罚|赔付|补救|扣款|扣罚 + !不可抗力|争议|方的责任|人的责任|方责任|人责任|双方|保险|义务|保修|缺陷|安全|质量|风险|各方
      - indemn|liabilit|damages|remed|penalt|hold harmless|injuncti|equitable relief|specific performance|breach|attorneys' fees|attorney's fees|attorney fees + !insurance|terminat|cumulative|waiver of breach|assum
      - indemn|failure to supply|failure to deliver|late deliver|service credit + !terminat
    topic:
      - 违约|赔|责任|罚|滞纳金|利息|计息|损失|承担|退还|支付|扣
      - indemn|liab|damages|remed|penalt|harmless|injuncti|equitable|loss|defend|compensat|attorney|specific performance
    wording:
      - 违约金|滞纳金|罚息|逾期利息|迟延利息 + 支付|偿付|承担|按|给付|加收|加付|计付|赔|扣 + !保证范围|担保范围
      - 赔偿|赔付|赔给|照赔|包赔|赔还|价赔|罚款|扣罚|处罚 + 应|须|负责|承担|有权|由|按|的,|每|为限|不超过|处以 + !保险|不可抗力|征收|抵押|保证范围|担保范围|行政|受到
      - 损失|损害 + 承担|负担|负责|补偿|补足|自负 + !保险|不可抗力|征收|各自|风险|保证范围|担保范围
      - 扣除|扣减|扣款|扣回|减收|减付|抵扣|加收|加付|另付|没收|不予退还|不退 + 每迟|每晚|每延|每逾|每超|每少|每缺|每误|每拖|每推迟|每发现|不合格|未达|未按|不符|逾期|违反|擅自 + !不可抗力|税
      - 违约金|滞纳金|逾期利息 + 标准|比例|调整为|万分之|千分之|%
      - 承担违约责任|双倍返还|视为违约|构成违约|照价赔|全额赔|双倍赔 + !不可抗力
      - 逾期|迟延|延迟|延误|拖欠|所欠|仍未|未按|未能|不按|擅自|违反|每迟|每逾 + 利息|占用费|罚款|扣减|扣除|扣罚|赔|补偿金 + 按|支付|计付|承担|加收|应|有权 + !保险|不可抗力|不计
      # Whatever the words: a fault, put as a condition, and what it costs.
      - >-
        逾期|迟延|延迟|延误|延期|拖欠|拖延|超期|误期|迟于|晚于|迟到|晚到|晚交|晚付|迟交|迟付|晚点|误点|每晚|每迟|每拖|每少|每缺|未按|未能|未如期|未及时|未经|未在|不能如期|不能按|不按|不及时|不履行|未履行|不付|不交|拒绝|拒不|拒收|到期不|到期未|擅自|私自|违反|违规|违约|毁约|反悔|无故|中途|单方|不当|不善|过错|过失|疏忽|失误|差错|错误|原因造成|原因导致|原因致|不合格|不符|不达标|未达|达不到|不良|故障|中断|缺陷|质量问题|短少|短缺|丢失|遗失|灭失|损坏|毁损|变质|泄露|泄密|虚假|作假|假冒|侵权|侵犯|超过约定|超出约定|超时|欠租|欠费|欠缴|欠付|漏报|漏检|遗漏|未通过|不到位|脱岗|缺勤|缺岗|未完成|完不成|无法|不结|不还|被盗|受损|超标|低于|高于|少于|提前退|提前解|提前终止|拖后
        + 的,|者,|一次|发现|因此|产生的|如|若|因|每|致|否则|一旦|凡|时,|造成|有权
        + 退回|退还|返还|退款|退费|不退|不予退|没收|收益|所得|补偿|赔|罚|折款|折价|抵还|抵偿|下调|下浮|降价|减价|减免|减收|免收|免付|拒付|减半|扣|加计|计收|加收|计息|利息|多交|多付|双倍|两倍|报销|损失|货损|后果|追究|追偿|核减|立即到期|提前到期|提前收回|补足|补差|承担|负担|自负|自费|自理
        + !不可抗力|保险|征收|风险|各自|税|保证范围|担保范围|争议|仲裁|送达|不承担|不视为|保修|检验费|鉴定费|检测费
      - 的,|者,|如|若|因|由此 + 损失|损害 + 归|由|算|负|向 + !不可抗力|保险|征收|风险|各自|保证范围|担保范围|防止|避免|减少损失
      - 的,|者,|如|若|否则 + 不予退还|不予返还|不再退还|不再返还|没收|扣罚|占用费|立即到期|不足以弥补 + !不可抗力|税|行政
      - 每日|每天|按日|逐日 + 计收|加收|加计|计付|偿付|计息 + %|‰|分之 + 到期|届满|期满|欠|超过
      - 每迟|每晚|每延|每逾|每拖|每误|每推迟|每少|每缺|每漏|每差|每发现|每出现 + 元|%|‰|分之 + !不可抗力|奖励
      - fails to|fail to|failure to|failure of|breach|default|neglig|omission|late deliver|delay + refund|forfeit|reimburse|return all|borne by|assumed by|be responsible for|is responsible for|be liable|is liable|service credit + shall|will|must|is responsible + !force majeure|beyond|act of god|acts of god|strike|insur|means$|tax|audit
      - defend + claim|action|suit + agrees to|shall|will + !means$
      - incur any liability|claim for compensation|disclaims all|breaching party shall|defaulting party shall
      - fails to|fail to|failure to|does not|not paid + shall refund|shall return all|will revert|shall revert|shall forfeit|shall be liable
      - indemnify|indemnifies|be indemnified|hold harmless|holds harmless|held harmless|save harmless|harmless from|harmless against
      - liable|liability|responsible + consequential|incidental|indirect|punitive|lost profits|loss of profit|in no event|shall not exceed|limited to the|be limited|not be liable|aggregate liability|have no liability|any damages|any loss + !insurance|force majeure|beyond its
      - liquidated damages|sole remedy|exclusive remedy|sole and exclusive remedy|exclusive liability|injunctive|specific performance|equitable relief + !arbitra
      - liability|damages|losses + shall be borne by|will be borne by|shall be solely responsible|as a result of the default|caused by its + !insur|tax|limited liability|means$
      - prevailing party|non-prevailing|successful party + fees|costs
      - compensate|compensation for|penalty|reimburse + loss|damage|breach|delay|overdue + !without penalty|any penalty|insurance

  dispute_resolution:
    title: { en: the dispute resolution clause, zh: 争议解决条款 }
    holds: [dispute_method]
    headings:
      - 争议|纠纷|仲裁|管辖|分歧|诉讼
      - dispute|arbitrat|jurisdiction|venue$|forum|mediat + !invoice|payment|disputed|audit|customer|third part
    topic:
      - 协商|仲裁|法院|诉讼|调解|起诉
      - arbitra|court|mediat|venue$|dispute|jurisdiction of
    wording:
      - 争议|纠纷|分歧|争执|争端|协商不成|协商未果|意见不一|无果 + 仲裁|法院|诉讼|起诉|调解|协商解决|协商处理|磋商|商谈|方式解决|方式处理|办法解决|途径解决 + !送达|劳动争议|不存在|第三方|第三人|律师费
      - 发生的争议|产生的争议|引起的争议|发生的纠纷|产生的纠纷|引起的纠纷 + 本合同|本协议|履行 + 协商 + !第三方|第三人
      - 法院|仲裁委员会|仲裁中心|仲裁院 + 管辖|起诉|诉讼|诉至|诉诸|申请仲裁|会仲裁|提交|提请|交由|裁决|审理|解决|裁判|裁断|受理|打官司|协商|不成|纠纷|争议 + !送达|破产|查封|冻结|调取|不存在
      - arbitrat + dispute|controvers|binding|shall be settled|shall be resolved|rules of|shall be held|shall be conducted|apply for|settled through|settled by|resolved by|referred to|submitted to + !pending|threatened|means$|indemn|prevailing
      - court|venue$ + exclusive jurisdiction|personal jurisdiction|submit to|submits to|consent to|consents to|attorn$|attorned|attorns|be brought|exclusive venue|venue for|venue shall|proper venue|jurisdiction and venue|competent court|legal action to|be litigated|have jurisdiction|to the jurisdiction + !bankrupt|disclos|invalid|unenforceable|means$|infring
      - place of jurisdiction|exclusive forum
      - dispute|controvers|litigation + mediat|good faith negotiat|negotiate in good faith|amicabl|attempt to resolve|friendly + !invoice|means$

  termination:
    title: { en: the termination clause, zh: 合同解除与终止条款 }
    headings:
      - 解除|终止|解约
      - terminat|cancel|default + !order|definition
    topic:
      - 解除|终止|解约
      - terminat|cancel
    wording:
      - 解除合同|解除本|终止合同|终止本|解除协议|终止协议|单方解除|提前解除|提前终止|解约 + 有权|可
      - may terminate|right to terminate|entitled to terminate|may be terminated|may cancel|may immediately terminate|option to terminate|elect to terminate|can terminate|can cancel|automatically terminate|terminate automatically|automatically be terminated|be automatically terminated|terminate this agreement|terminate the agreement|terminate this contract|terminable|cancellable|be terminated by|until terminated by|terminated by either|option of cancel|option to cancel|right to cancel|only be terminated|immediately terminate|terminate immediately|agreement shall be terminated|discretion, terminate + !means$

  confidentiality:
    title: { en: the confidentiality clause, zh: 保密条款 }
    headings:
      - 保密|商业秘密
      - confidential|non-disclosure|nondisclosure|secrecy|proprietary information|trade secret
    topic:
      - 保密|秘密|披露|泄露|透露|泄漏
      - confiden|disclos|secre|divulge
    wording:
      - 保密|商业秘密|秘密 + 不得|义务|应|负有|保守
      - 不得 + 泄露|透露|披露|泄漏
      - in confidence|trust and confidence|hold confidential|in strict confidence|in the strictest confidence|keep confidential|kept confidential|strictly confidential|treat confidentially|remain confidential|remains confidential|maintain the confidentiality|as confidential|protect the confidentiality + shall|will|agree|must + !means$
      - keep$|maintain$|preserve$|observ|safeguard + confidentiality of|of confidentiality|confidential and|secret and + shall|will|agree|must + !means$|polic
      - neither|no party|no other use + disclose$|divulge|or disclosure + confidential|proprietary|information + !obligate|restricted from|warrant|represent
      - return or destroy|return all|promptly return|destroy all + confidential information + shall|will
      - not disclose|not to disclose|not divulge|not be disclosed|not allowed to disclose|neither party shall disclose|neither party will disclose|not use or disclose|not reveal|not, directly or indirectly, disclose + information|confidential|secret|terms|third part
    unless:
      - confidential treatment|filed separately|has been omitted|have been omitted|been redacted|been excluded + !shall|will$

  governing_law:
    title: { en: the governing law clause, zh: 法律适用条款 }
    wording:
      - 适用|管辖|准据法 + 中华人民共和国法|中华人民共和国的法|中华人民共和国现行|中国法|行政区法|香港法|地区法|国法律|州法律
      - governed|construed|interpreted|shall govern|will govern|governs|governing law + laws of|law of|law$|laws$ + agreement|contract|hereof|amendment|state of + !means$|not be construed|nothing
    headings:
      - 法律适用|适用法律|准据法
      - governing law|applicable law|choice of law + !compl|means
    topic:
      - 法律
      - law$|laws$ + govern|constru|interpret|appl

  force_majeure:
    title: { en: the force majeure clause, zh: 不可抗力条款 }
    headings: [不可抗力, force majeure|act of god|acts of god|excusable delay]
    wording:
      - 不可抗力 + 不能履行|免除|不承担|顺延|无法履行
      - force majeure|act of god|acts of god + liable|excused|delay|failure + !means$

rules:
  payment:
    require_clause: payment
    when: { not_kind: [nda, gift, guarantee] }
    severity: high
    advice: { en: "Say how much is paid, when and how.", zh: 请写明付款金额、期限和方式。 }
  breach_liability:
    require_clause: breach_liability
    when: { not_kind: [gift] }
    severity: high
    advice: { en: Say what each party owes if it breaks the contract., zh: 请约定各方违约时应承担的责任。 }
  dispute_resolution:
    require_clause: dispute_resolution
    severity: high
    advice: { en: Name one court or one arbitral institution., zh: 请约定一个管辖法院或一个仲裁机构。 }
  termination:
    require_clause: termination
    when: { not_kind: [nda, gift, guarantee, loan] }
    severity: low
    advice: { en: Say when a party may end the contract early., zh: 建议约定可以提前解除合同的情形。 }
  confidentiality:
    require_clause: confidentiality
    when: { kind: [nda, service, licence, cooperation, employment, distribution] }
    severity: low
    advice: { en: Add a duty to keep the other party's information secret., zh: 建议约定保密义务。 }
  governing_law:
    require_clause: governing_law
    when: { language: [en] }
    advice: { en: Name the law that governs the contract., zh: 请写明合同适用的法律。 }

  payment_due_days:
    require_field: payment_due_days
    in_clause: payment
    when: { has_clause: [payment], not_kind: [nda, gift, guarantee, employment] }
    severity: low
    advice: { en: "Give the days allowed for payment, and when they start to run.", zh: 请写明付款天数及其起算点。 }
  late_interest:
    require_field: late_interest
    in_clause: payment
    when: { has_clause: [payment], not_kind: [nda, gift, guarantee, employment] }
    advice: { en: Give the rate of interest on late payment., zh: 请写明逾期付款的利率或违约金标准。 }
  bank_account:
    require_field: bank_account
    in_clause: payment
    when: { has_clause: [payment], not_kind: [nda, gift, guarantee, employment] }
    advice: { en: "Give the payee's bank, account name and number.", zh: 请写明收款方的开户行、户名和账号。 }
  dispute_forum:
    require_field: dispute_forum
    in_clause: dispute_resolution
    when: { has_clause: [dispute_resolution] }
    advice: { en: Name the court or the arbitral institution., zh: 请写明管辖法院或仲裁机构的名称。 }

  words_and_figures:
    check: words_and_figures
    severity: high
    advice: { en: "Ask which is meant, and correct the other.", zh: 请核实以哪一个为准并更正。 }
  instalments_add_up:
    check: instalments_add_up
    in_clause: payment
    severity: high
    advice: { en: Make the instalments add up to the whole price., zh: 请核对各期比例和金额。 }
  arbitration_and_court:
    check: arbitration_and_court
    in_clause: dispute_resolution
    severity: high
    advice: { en: "Choose one, or the agreement to arbitrate may be void.", zh: 请择一约定，否则仲裁约定可能无效。 }
  one_sided_penalties:
    check: one_sided_penalties
    in_clause: breach_liability
    advice: { en: Consider a matching penalty for the other party., zh: 建议为对方约定对等的违约责任。 }
  automatic_renewal:
    check: automatic_renewal
    advice: { en: Put the last day for notice in the diary., zh: 请记录不续期通知的截止日。 }
  open_choices:
    check: open_choices
    when: { not_stage: [template] }
    severity: low
  pending_changes:
    check: pending_changes
    advice: { en: Accept or reject them before signing., zh: 请在签署前接受或拒绝全部修订。 }
