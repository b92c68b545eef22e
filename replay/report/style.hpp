#pragma once

#include <string_view>

namespace partylog {

inline constexpr std::string_view report_style = R"css(
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5d6778; --line: #dfe3ea; --paper: #fff;
        --bad: #c62828; --warn: #b26a00; --lit: #fff4cc; --name: 9rem }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ef; --soft: #9aa4b5; --line: #333b49; --paper: #161a21; --bad: #ff7b72;
          --warn: #f0b04c; --lit: #453a12 }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 76rem; margin: 1.5rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 0 } h2 { font-size: 1.05rem; margin: 1.6rem 0 .4rem }
p { margin: .3rem 0 } ul { margin: 0; padding-left: 1.2rem }
.soft, th, .axis, .legend { color: var(--soft); font-size: .85rem }
.notice { border-left: 4px solid var(--warn); padding: .2rem .7rem; margin: .7rem 0 }
.scroll { overflow-x: auto } .chart { position: relative; min-width: 44rem; margin-right: 2rem }
.axis, .grid { position: relative; margin-left: var(--name); height: 1.4rem }
.axis span { position: absolute; transform: translateX(-50%); white-space: nowrap }
.grid { position: absolute; inset: 1.4rem 0 0 0; height: auto }
.grid span { position: absolute; height: 100%; border-left: 1px solid var(--line) }
.lane { display: flex; height: 2.5rem; align-items: center; border-top: 1px solid var(--line) }
.name { flex: none; width: var(--name); padding-right: .6rem; box-sizing: border-box;
        overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.track { position: relative; flex: 1; height: 100% }
.track > * { position: absolute; min-width: 2px; box-sizing: border-box }
.member { top: 24%; height: 52%; background: hsl(217 55% var(--shade, 42%)); color: #fff; border-radius: 3px;
          font-size: .78rem; line-height: 1.3rem; text-indent: .4rem; overflow: hidden; white-space: nowrap }
.leader { top: 10%; height: 12%; background: #e5b400 }
.offline { top: 24%; height: 52%;
           background: repeating-linear-gradient(135deg, var(--paper) 0 3px, #8884 3px 6px) }
.queued { top: 78%; height: 12%; background: #14a38b }
.mark { top: 50%; transform: translate(-50%, -50%); width: 1.1rem; height: 1.1rem; border-radius: 50%;
        color: var(--paper); font: 700 .75rem/1.1rem sans-serif; text-align: center; text-decoration: none;
        box-shadow: 0 0 0 1.5px var(--paper) }
.mark.refused { background: var(--warn) } .mark.evicted { background: var(--bad) }
.track > :hover, .mark:focus { outline: 2px solid var(--ink) }
.legend { margin-top: .5rem } .legend > span { margin-right: 1rem; white-space: nowrap }
.legend i { display: inline-block; width: 1.1rem; height: .6rem; margin-right: .3rem }
.legend .mark { height: 1.1rem; transform: none }
table { border-collapse: collapse; width: 100% } th { text-align: left; font-weight: 400; white-space: nowrap }
td, th { padding: .15rem .8rem .15rem 0; vertical-align: top; border-top: 1px solid var(--line) }
td.soft { white-space: nowrap; width: 1%; font-variant-numeric: tabular-nums; line-height: 1.7 }
tr.refused { color: var(--warn) } tr.evicted { color: var(--bad) } tr:target { background: var(--lit) }
)css";

}  // namespace partylog
