-- A run as format 3 stores it, without pictures. Every later release must read it: never edit it.
PRAGMA application_id = 1400133483;
PRAGMA user_version = 3;
CREATE TABLE events (place INTEGER PRIMARY KEY, millis INTEGER NOT NULL, event TEXT NOT NULL);
CREATE TABLE pictures (subject TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
INSERT INTO events (millis, event) VALUES
(8, '{"started":{"target":"web","subject":"site","seed":1,"settings":{"allow_origins":[],"browser":"chromium","cover_dependencies":false,"exclude":[],"exclude_selectors":[],"fail_on":[],"hang_after_millis":5000,"headed":false,"ignore":[],"include":[],"include_selectors":[],"insecure":false,"invariants":[],"level":"auto","login_user":null,"look_distance":0,"mask_selectors":[],"masks":[],"model":null,"needs":[],"pins":null,"storage_state":null,"strategy":"default","subject":"/site","viewport":{"height":800,"width":1280}}}}'),
(3543, '{"action_found":{"key":"click button \"Pay\" 1","label":"click button \"Pay\"","route":"/","look":6769725450828457222,"prior":1.0,"withheld":null}}'),
(3579, '{"action_found":{"key":"click button \"Log\" 1","label":"click button \"Log\"","route":"/","look":14176548199937500812,"prior":1.0,"withheld":null}}'),
(3579, '{"action_found":{"key":"reload the page","label":"reload the page","route":"/","look":9372174175777160621,"prior":0.01,"withheld":null,"nature":"return"}}'),
(3579, '{"state_found":{"title":"Till","route":"/","split_from":null}}'),
(3579, '{"view_found":{"state":0,"prints":{"levels":[15163992990511676893,10344419999267131687,10330422780181148335,13298793483537191891,5795371514987460944],"identity":7999920788736370291,"outline":7999920788736370291,"details":9742476533246381649},"offers":[0,1,2]}}'),
(3579, '{"marked":[0,{"rungs":[[],[79014890,3205343056,3844744085],[]]}]}'),
(3579, '{"reset":0}'),
(3581, '{"worker":1}'),
(3581, '{"reset":0}'),
(3647, '{"measured":[]}'),
(3804, '{"acted":{"from":0,"action":0,"effect":{"arrived":{"view":0,"reacted":true}}}}'),
(3836, '{"fault_found":{"fault":{"kind":"exception","severity":"failure","message":"TypeError: Cannot read properties of null (reading ''total'')","stack":["HTMLButtonElement.onclick (/:1:85)"],"cause":"/:1:85 TypeError: Cannot read"},"state":0,"steps":[{"key":"click button \"Pay\" 1","label":"click button \"Pay\""}]}}'),
(3970, '{"worker":0}'),
(3970, '{"acted":{"from":0,"action":1,"effect":{"arrived":{"view":0,"reacted":true}}}}'),
(3979, '{"fault_found":{"fault":{"kind":"console_error","severity":"warning","message":"careful","stack":["onclick (/:1:143)"],"cause":"/:1:143 careful"},"state":0,"steps":[{"key":"click button \"Log\" 1","label":"click button \"Log\""}]}}'),
(4716, '{"acted":{"from":0,"action":2,"effect":{"arrived":{"view":0,"reacted":true}}}}'),
(5023, '{"worker":1}'),
(5023, '{"reset":0}'),
(5071, '{"acted":{"from":0,"action":0,"effect":{"arrived":{"view":0,"reacted":true}}}}'),
(5071, '{"fault_seen_again":"b12f7837"}'),
(5071, '{"fault_judged":{"id":"b12f7837","verdict":"reproduced","steps":[{"key":"click button \"Pay\" 1","label":"click button \"Pay\""}]}}'),
(5978, '{"reset":0}'),
(5990, '{"fault_judged":{"id":"b12f7837","verdict":"minimal","steps":[{"key":"click button \"Pay\" 1","label":"click button \"Pay\""}]}}'),
(6636, '{"reset":0}'),
(6767, '{"acted":{"from":0,"action":1,"effect":{"arrived":{"view":0,"reacted":true}}}}'),
(6771, '{"fault_seen_again":"ae7793e1"}'),
(6772, '{"fault_judged":{"id":"ae7793e1","verdict":"reproduced","steps":[{"key":"click button \"Log\" 1","label":"click button \"Log\""}]}}'),
(6903, '{"fault_judged":{"id":"ae7793e1","verdict":"minimal","steps":[{"key":"click button \"Log\" 1","label":"click button \"Log\""}]}}'),
(6960, '{"measured":[{"name":"/","total":24,"covered":24,"parts":[{"script":5637200985580126107,"size":24,"covered":[[0,24]]}],"lines":[[1,2]],"covered_lines":[[1,2]],"functions":[{"name":"onclick","line":1,"column":135,"size":24,"ran":true}]}]}'),
(6966, '{"measured":[{"name":"/","total":34,"covered":34,"parts":[{"script":5637200985580126107,"size":24,"covered":[[0,24]]},{"script":6996563916414531276,"size":10,"covered":[[0,10]]}],"lines":[[1,2]],"covered_lines":[[1,2]],"functions":[{"name":"onclick","line":1,"column":135,"size":24,"ran":true},{"name":"onclick","line":1,"column":80,"size":10,"ran":true}]}]}'),
(7209, '{"stopped":"exhausted"}');
