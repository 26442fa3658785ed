# The 41 clause types of CUAD (The Atticus Project, CC BY 4.0). In English a model trained on CUAD finds them; in
# Chinese the wording below finds the main ones, and the rest are reported as undetermined.
name: due-diligence
description: The 41 clause types that matter when a business is bought, in English; the main ones in Chinese too.
models: [cuad]

clauses:
  document_name: { title: { en: the document's name, zh: 文件名称 }, field: title }
  parties: { title: { en: the parties, zh: 当事人 }, field: party }
  agreement_date: { title: { en: the date of the contract, zh: 签订日期 }, field: agreement_date }
  effective_date: { title: { en: the effective date, zh: 生效日期 }, field: effective_date }

  change_of_control:
    title: { en: change of control, zh: 控制权变更条款 }
    headings: [控制权|控股权|股权变]
    topic: [控制|股权|股东|合并]
    wording:
      - 控制权|实际控制人|控股股东|控股权|股权结构|主要股东 + 变更|变动|变化|转移|改变|易主
      - 股权|股份|表决权|股东 + 半数|50%|百分之五十|多数|控股|重大变 + 取得|转让|变更|变化|变动|收购 + 通知|告知|同意|解除|终止
      - 合并|分立|被收购|被并购|兼并|重组|股权转让|改制 + 通知|告知|同意|解除|终止|征求 + !合并计算|合并结算|合并支付|合并开
  anti_assignment:
    title: { en: limits on assignment, zh: 转让限制条款 }
    headings: [合同转让|合同的转让|权利转让|义务转让|权利义务的转让|权利和义务的转让|禁止转让|不得转让|转包|转委托]
    topic: [转让|转包|转委托|转移]
    wording:
      - 转让|让与|转移给|转由|转给|概括转移 + 不得|未经|须经|应经|禁止|无权|书面同意|事先同意 + 本合同|本协议|本合约|权利|义务|债权|债务|经销权|代理权 + !所有权转移|风险转移
      - 转包|转委托|转租 + 不得|未经|须经|禁止|无权
  exclusivity:
    title: { en: exclusivity, zh: 独家条款 }
    headings: [独家|排他|独占 + !非独家|非排他|非独占]
    topic: [独家|排他|独占|唯一|不得]
    wording:
      - 独家|排他|独占|唯一 + 经销|代理|供应|供货|合作|许可|授权|销售|采购|服务|使用权|运营 + !非独家|非排他|非独占|不具有排他|排他性管辖|唯一窗口|唯一权利人
      - 只能|仅能|仅向|只向|全部由|全部向|全部从 + 采购|购买|进货|供应|供货|销售 + !合格|正品
      - 不得|不再|不另|不在|不会|不向|不与 + 其他经销商|其他代理|其他供应商|另行授权|另行委托|另行指定|另设|再授权|向第三方采购|从第三方采购|委托第三方销售|委托其他|授权其他|授权任何第三|从其他渠道
  non_compete:
    title: { en: non-compete, zh: 竞业限制条款 }
    headings: [竞业|不竞争|同业竞争|竞争限制|禁止竞争]
    topic: [竞业|竞争|同类|类似]
    wording:
      - 竞业限制|竞业禁止|同业竞争|不竞争
      - 不得|禁止|不从事|不经营|不会|不再 + 竞争|竞品|同类产品|同类业务|同类商品|相同或类似|相同或相似|相同或者类似|相同或近似 + 从事|经营|销售|代理|经销|生产|任职|投资|开展|提供|设立 + !不正当竞争|商标注册
  termination_for_convenience:
    title: { en: termination for convenience, zh: 任意解除条款 }
    wording:
      - 解除|终止|解约|退租 + 随时|无需理由|无须理由|无需说明|无须说明|无需任何理由|任意解除|无条件解除|不附理由|无因|任何理由|任何原因 + 有权|可|得 + !不得|违反|违约的
      - 解除|终止|解约|退租 + 提前 + 通知|告知 + 任何一方|任一方|一方可|均可|均有权|方可提前|方有权提前|需提前|要求提前|可以提前|可提前|方可以|方有权 + !违反|违约的|不可抗力|破产|逾期|不合格|未能|不得|未按
  governing_law:
    title: { en: the governing law clause, zh: 法律适用条款 }
    wording:
      - 适用|管辖|准据法 + 中华人民共和国法|中华人民共和国的法|中华人民共和国现行|中国法|行政区法|香港法|地区法|国法律|州法律

  expiration_date:
    title: { en: the expiry of the term, zh: 合同到期日 }
    languages: [en]
  renewal_term:
    title: { en: renewal, zh: 续期条款 }
    languages: [en]
  notice_period_to_terminate_renewal:
    title: { en: notice to stop renewal, zh: 不续期通知期限 }
    languages: [en]
  most_favored_nation:
    title: { en: most favoured nation, zh: 最惠待遇条款 }
    languages: [en]
  competitive_restriction_exception:
    title: { en: exceptions to competitive restrictions, zh: 竞争限制的例外 }
    languages: [en]
  no_solicit_of_customers:
    title: { en: no soliciting of customers, zh: 禁止招揽客户条款 }
    languages: [en]
  no_solicit_of_employees:
    title: { en: no soliciting of employees, zh: 禁止招揽员工条款 }
    languages: [en]
  non_disparagement:
    title: { en: non-disparagement, zh: 禁止贬损条款 }
    languages: [en]
  rofr_rofo_rofn:
    title: { en: a right of first refusal or offer, zh: 优先权条款 }
    languages: [en]
  revenue_profit_sharing:
    title: { en: revenue or profit sharing, zh: 收入或利润分成条款 }
    languages: [en]
  price_restrictions:
    title: { en: price restrictions, zh: 价格限制条款 }
    languages: [en]
  minimum_commitment:
    title: { en: a minimum commitment, zh: 最低承诺条款 }
    languages: [en]
  volume_restriction:
    title: { en: a volume restriction, zh: 用量限制条款 }
    languages: [en]
  ip_ownership_assignment:
    title: { en: assignment of intellectual property, zh: 知识产权转让条款 }
    languages: [en]
  joint_ip_ownership:
    title: { en: joint ownership of intellectual property, zh: 知识产权共有条款 }
    languages: [en]
  license_grant:
    title: { en: a licence grant, zh: 许可授予条款 }
    languages: [en]
  non_transferable_license:
    title: { en: a non-transferable licence, zh: 不可转让的许可 }
    languages: [en]
  affiliate_license_licensor:
    title: { en: a licence from the licensor's affiliates, zh: 许可方关联方的许可 }
    languages: [en]
  affiliate_license_licensee:
    title: { en: a licence to the licensee's affiliates, zh: 对被许可方关联方的许可 }
    languages: [en]
  unlimited_all_you_can_eat_license:
    title: { en: an unlimited licence, zh: 不限量许可 }
    languages: [en]
  irrevocable_or_perpetual_license:
    title: { en: an irrevocable or perpetual licence, zh: 不可撤销或永久许可 }
    languages: [en]
  source_code_escrow:
    title: { en: source code escrow, zh: 源代码托管条款 }
    languages: [en]
  post_termination_services:
    title: { en: duties after termination, zh: 终止后的义务 }
    languages: [en]
  audit_rights:
    title: { en: audit rights, zh: 审计权条款 }
    languages: [en]
  uncapped_liability:
    title: { en: uncapped liability, zh: 无上限责任条款 }
    languages: [en]
  cap_on_liability:
    title: { en: a cap on liability, zh: 责任上限条款 }
    languages: [en]
  liquidated_damages:
    title: { en: liquidated damages, zh: 违约金条款 }
    languages: [en]
  warranty_duration:
    title: { en: the warranty period, zh: 保证期条款 }
    languages: [en]
  insurance:
    title: { en: insurance, zh: 保险条款 }
    languages: [en]
  covenant_not_to_sue:
    title: { en: a covenant not to sue, zh: 不起诉承诺 }
    languages: [en]
  third_party_beneficiary:
    title: { en: a third-party beneficiary, zh: 第三方受益人条款 }
    languages: [en]

rules:
  parties: { require_clause: parties }
  governing_law: { require_clause: governing_law }
  cap_on_liability: { require_clause: cap_on_liability, severity: low }
  change_of_control:
    forbid_clause: change_of_control
    severity: high
    advice: { en: "Check whether the deal needs notice or consent, or lets the other party leave.", zh: 请核实本次交易是否须通知对方、取得其同意或使其有权解约。 }
  anti_assignment:
    forbid_clause: anti_assignment
    advice: { en: Check whether consent is needed to move the contract., zh: 请核实转让本合同是否须经对方同意。 }
  exclusivity:
    forbid_clause: exclusivity
    advice: { en: Check whom it binds after the deal., zh: 请核实交易完成后该条款约束哪些主体。 }
  non_compete:
    forbid_clause: non_compete
    severity: high
    advice: { en: Check whether it would bind the buyer's group., zh: 请核实该限制是否及于收购方及其关联方。 }
  termination_for_convenience:
    forbid_clause: termination_for_convenience
    advice: { en: Do not count on this contract beyond its notice period., zh: 通知期之后的合同收益不应视为确定。 }
  most_favored_nation: { forbid_clause: most_favored_nation }
  uncapped_liability: { forbid_clause: uncapped_liability }
  minimum_commitment: { forbid_clause: minimum_commitment, severity: low }
  words_and_figures: { check: words_and_figures, severity: high }
  automatic_renewal: { check: automatic_renewal, severity: low }
  pending_changes: { check: pending_changes }
