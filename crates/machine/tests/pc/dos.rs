//! The corners of DOS, the mouse driver and the CRTC.

use crate::harness::{assemble, guest};
use vgarun_machine::Model::I8086;
use vgarun_machine::Stop;

const HOOK_CTRL_C: &str = "hook 23h, handler | mov cx, 2E03h | bios 16h, 0500h | mov cx, 1E61h | bios 16h, 0500h";

programs! {
    fcb_records: guest("fcb_records.asm").on(I8086).passes();
    fcb_names: guest("fcb_names.asm").file("a.txt", "1").file("b.txt", "22").file("c.dat", "").passes();
    loading_for_a_debugger: guest("debugger.asm").file("child.com", assemble("expect byte [5Dh], 'Q' | dos 4C07h")).passes();
    redirected_input: guest("redirected.asm").file("in.txt", "abcline\r\nlast").prints("bline\rlast\r");
    line_template: guest("template.asm")
        .keys("5:F1,10:Delete,15:Insert,20:'XY',30:F2,35:'e',40:F4,45:'g',50:F3,55:Left,60:Right,65:Enter")
        .passes();
    countries_and_errors: guest("system.asm").passes();

    cpm_call: guest("mov cl, 2 | mov dl, '*' | call 5 | expect sp, 0FFFEh | expect word [6], 0FEF0h | pass").prints("*");
    resize_gives_the_segment: guest("mov bx, 1000h | dos_ok 4A00h | expect ax, PSP | pass").passes();
    free_vectors_are_null: for vector in ["60h", "66h", "80h", "0BFh"] {
        guest(&format!("dos 3500h + {vector} | mov ax, es | or ax, bx | require z | expect dword [es:4 * {vector}], 0 | pass")).passes();
    };
    a_null_vector_is_named_and_returns: guest("mov cx, 100 | again: int 81h | loop again | expect sp, -2 | pass")
        .passes_with_notices(&["at 0192:0103: INT 81h has no handler"]);
    an_empty_name_is_no_file: for function in ["3900h", "3A00h", "3B00h", "3C00h", "3D00h", "4100h", "4300h", "4B00h"] {
        guest(&format!("name dx, 0 | dos_error {function}, 3 | pass")).passes();
    };
    a_folder_is_told_by_its_short_name: guest(
        "name dx, 'savedgames' | dos_ok 3900h | name dx, 'savedgam' | dos_ok 3B00h | mov si, 800h | mov dl, 0 | dos_ok 4700h \
        | expect_bytes 800h, 'SAVEDGAM', 0 | name si, 'highscores.data' | mov di, 800h | dos_ok 6000h \
        | expect_bytes 800h, 'C:\\SAVEDGAM\\HIGHSCOR.DAT', 0 | pass"
    ).passes();
    a_device_opens_only_in_a_folder_that_exists:
        guest(r"name dx, 'no\nul' | dos_error 3D00h, 3 | name dx, '\dev\nul' | dos_ok 3D00h | pass").passes();
    a_com_child_fits_in_little_memory: guest("small_child.asm").file("child.com", assemble("expect_between sp, 1000h, 8000h | ret")).passes();
    a_search_outlasts_many_others: guest("long_search.asm").file("a.txt", "").file("b.txt", "").passes();
    an_fcb_with_a_pattern_opens_its_first_match:
        guest("mov dx, 5Ch | dos 0F00h | expect al, 0 | expect_bytes 5Dh, 'B       TXT' | pass").arguments("*.txt").file("b.txt", "").passes();
    a_file_tells_whether_it_has_been_written: guest(
        "name dx, 'a' | xor cx, cx | dos_ok 3C00h | mov bx, ax | dos 4400h | expect dx, 42h | inc cx | dos 4000h | dos 4400h | expect dx, 2 | pass"
    ).passes();
    the_time_leaves_zero_in_al: guest("dos 2C55h | expect al, 0 | pass").passes();
    the_tick_runs_down_the_motor_count:
        guest("set_segment es, 40h | mov byte [es:40h], 2 | hlt | expect byte [es:40h], 1 | hlt | hlt | expect byte [es:40h], 0 | pass").passes();
    the_video_parameters_are_those_that_modes_get: guest("video/parameters.asm").passes();
    bad_drive_in_an_argument: guest("expect ax, 0FF00h | pass").arguments("c:one,q:two").passes();
    handles_show_in_the_psp: guest("name dx, 'nul' | dos_ok 3D00h | expect byte [18h + 5], 3 | pass").passes();
    long_name_is_found: guest("name dx, 'highscores.dat' | dos_ok 4E00h | expect_bytes 9Eh, 'HIGHSCOR.DAT', 0 | pass")
        .file("highscores.dat", "")
        .passes();
    exe_that_loads_high: guest("exe_high.asm").passes();

    attributes_and_times: guest("marks.asm").passes();
    handle_table: assert_eq!(guest("handle_table.asm").prints("s").outside.drive.contents("out.txt"), b"f");
    a_wiped_psp_still_prints: guest("xor di, di | mov cl, 80h | rep stosb | mov dl, '*' | dos 0200h | pass").prints("*");
    nul_is_in_every_folder_that_exists:
        guest(r"name dx, '\nul' | dos_ok 4E00h | expect byte [95h], 40h | name dx, 'no\nul' | dos_error 4E00h, 3 | pass").passes();
    drive_parameters: guest("mov dl, 1 | dos 3200h | expect al, -1 | dos 1F00h | expect_bytes bx, 2, 0, 0, 2, 31, 5 | pass").passes();
    other_countries_are_unknown: guest("mov dx, 200h | dos_error 3831h, 2 | dos_ok 3801h | pass").passes();
    the_list_of_devices_ends: guest("dos 5200h | expect dword [es:bx + 22h], -1 | expect dword [es:bx + 2Ch], 'NUL ' | pass").passes();
    sectors_leave_the_flags_on_the_stack:
        guest("int 25h | require c | popf | expect sp, -2 | pass").passes_with_notices(&["at 0192:0100: INT 25h has no handler"]);
    closing_an_fcb_sets_the_size: {
        let source = "mov dx, 5Ch | dos 1600h | dos 1500h | mov byte [6Ch], 5 | dos 1000h | expect al, 0 | pass";
        assert_eq!(guest(source).arguments("a.txt").passes().outside.drive.contents("a.txt").len(), 5);
    };

    parsing_names: guest("parse.asm").passes();
    refused_names_and_flags: guest("refusals.asm").file("a.txt", "kept").passes();
    fcb_times_and_attributes: guest("fcb_marks.asm").clock("2001-02-03T04:05:06").arguments("a.txt").passes();
    full_name_of_a_pattern: for (typed, full) in [("a*.*", r"C:\A???????.???"), ("x/?.c", r"C:\X\?.C")] {
        guest(&format!("name si, '{typed}' | mov di, 800h | dos_ok 6000h | expect_bytes 800h, '{full}', 0 | pass")).passes();
    };
    resizing_what_is_no_block: guest("set_segment es, 5000h | dos_error 4A00h, 7 | dos_error 4900h, 9 | pass").passes();
    reserved_break_functions_do_nothing: guest("dos 3303h | expect al, 3 | dos 3307h | expect al, -1 | pass").passes();

    ctrl_c_handler_goes_on: for leave in ["iret", "clc | retf"] {
        guest(&format!("{HOOK_CTRL_C} | dos 0800h | expect al, 'a' | expect sp, -2 | pass | handler: {leave}")).passes();
    };
    ctrl_c_handler_ends_the_program: guest(&format!("{HOOK_CTRL_C} | dos 0800h | fail | handler: stc | retf")).passes();
    ctrl_c_stops_printing: guest("again: mov dl, 0Dh | dos 0200h | jmp again").keys("2:Ctrl+C").stops(Stop::Exit(0));
    ctrl_c_stops_printing_by_handle:
        guest("name dx, 13 | mov bx, 1 | mov cx, 1 | again: dos 4000h | jmp again").keys("2:Ctrl+C").stops(Stop::Exit(0));
    ctrl_c_stops_any_call_on_request: guest("mov dl, 1 | dos 3301h | again: dos 1900h | jmp again").keys("2:Ctrl+C").passes();
    ctrl_break_ends_a_wait: guest("dos 0800h | fail").keys("2:Ctrl+Break").prints("^C\r\n");
    ctrl_break_calls_its_hook: guest("hook 1Bh, mine | bios 16h, 0 | expect ax, 0 | expect dx, 7 | pass | mine: mov dx, 7 | iret")
        .keys("2:Ctrl+Break")
        .passes();

    mouse_steps: for (mode, x) in [("13h", 100), ("12h", 101), ("3", 96), ("1", 96), ("0Dh", 100)] {
        guest(&format!("bios 10h, {mode} | mov cx, 101 | bios 33h, 4 | bios 33h, 3 | expect cx, {x} | pass")).passes();
    };
    mouse_limits_are_the_modes:
        guest("mov dx, 99 | bios 33h, 7 | bios 33h, 26h | expect cx, 639 | expect dx, 199 | pass").passes();
    mouse_reset_keeps_the_language: guest("mov bx, 1 | bios 33h, 22h | bios 33h, 0 | bios 33h, 23h | expect bx, 1 | pass").passes();
    mouse_settings: guest("mouse_settings.asm").keys("5:MouseLeft,15:+Shift,20:MouseLeft").passes();
}

const WHITE_SCREEN: &str = "bios 10h, 13h | set_segment es, 0A000h | xor di, di | mov cx, 64000 | mov al, 15 | rep stosb \
    | mov dx, 3D4h | mov ax, 0E11h | out dx, ax";

#[test]
fn early_horizontal_blanking_hides_the_right_edge() {
    let picture =
        guest(&format!("{WHITE_SCREEN} | mov ax, 4502h | out dx, ax | pass")).passes().machine.final_picture();
    assert_eq!([275, 276, 319].map(|x| picture.pixel(x, 100)), [[255; 3], [0; 3], [0; 3]]);
}

#[test]
fn a_crtc_setting_that_is_ignored_is_named() {
    let notices =
        guest(&format!("{WHITE_SCREEN} | mov ax, 1E11h | out dx, ax | sleep 99000 | pass")).run().outside.notices;
    assert!(matches!(&notices[..], [only] if only.contains("vertical interrupt")), "{notices:?}");
}

#[test]
fn the_mouse_hides_only_near_the_area_that_it_is_told_to_avoid() {
    let shows = |right_edge: u16, then: &str| {
        let avoid = format!("xor cx, cx | xor dx, dx | mov si, {right_edge} | mov di, 199 | bios 33h, 10h");
        let run = guest(&format!("bios 10h, 13h | bios 33h, 1 | {avoid} | {then} | pass")).passes();
        run.machine.final_picture().pixel(161, 102) == [255; 3]
    };
    assert_eq!([shows(100, ""), shows(320, ""), shows(320, "bios 33h, 1")], [true, false, true]);
}
