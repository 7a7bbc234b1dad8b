; The keyboard: IRQ 1 turns scancodes into keys in a buffer, and INT 16h takes them out.
; A key is a word, with its scancode above its character.

RELEASED        equ 80h                 ; in a scancode
EXTENDED        equ 0E0h                ; comes before the scancodes of the grey keys

; Bits of SHIFT_STATE.
RIGHT_SHIFT     equ 01h
LEFT_SHIFT      equ 02h
CTRL            equ 04h
ALT             equ 08h
SCROLL_LOCK     equ 10h
NUM_LOCK        equ 20h
CAPS_LOCK       equ 40h
INSERT          equ 80h
; A bit of RIGHT_KEYS.
AFTER_PREFIX    equ 02h

SCAN_ENTER      equ 1Ch
SCAN_SLASH      equ 35h
SCAN_BREAK      equ 46h
SCAN_KEYPAD_7   equ 47h
SCAN_INSERT     equ 52h
SCAN_DELETE     equ 53h
LAST_OLD_KEY    equ 84h                 ; the 84-key keyboard had nothing higher

; IRQ 1.
keyboard_interrupt:
        push_all ax, bx, cx, si, ds
        use_bios_data ax
        in      al, KEYBOARD_DATA
        mov     ah, 4Fh                         ; a program may change the scancode, or clear carry to drop it
        stc
        int     15h
        jnc     .done
        cmp     al, EXTENDED
        jne     .key
        or      byte [RIGHT_KEYS], AFTER_PREFIX
        jmp     .done

.key:   mov     ch, [RIGHT_KEYS]
        and     ch, AFTER_PREFIX
        xor     [RIGHT_KEYS], ch
        call    track_modifiers
        call    translate
        test    ax, ax
        jz      .done
        cmp     ah, SCAN_INSERT
        jne     .store
        cmp     al, '0'
        je      .store
        xor     byte [SHIFT_STATE], INSERT
.store: call    store_key
.done:  mov     al, END_OF_INTERRUPT
        out     MASTER_PIC, al
        pop_all ax, bx, cx, si, ds
        iret

; Each entry: a scancode, its prefix, and the byte and bit that are set while the key is held.
modifiers:
        db      36h, 0,            SHIFT_STATE, RIGHT_SHIFT
        db      2Ah, 0,            SHIFT_STATE, LEFT_SHIFT
        db      1Dh, 0,            LEFT_KEYS,   CTRL >> 2
        db      38h, 0,            LEFT_KEYS,   ALT >> 2
        db      1Dh, AFTER_PREFIX, RIGHT_KEYS,  CTRL
        db      38h, AFTER_PREFIX, RIGHT_KEYS,  ALT
        db      46h, 0,            LEFT_KEYS,   SCROLL_LOCK
        db      45h, 0,            LEFT_KEYS,   NUM_LOCK
        db      3Ah, 0,            LEFT_KEYS,   CAPS_LOCK
.end:

; Records the press or release of a shift or lock key.
; In: AL = scancode, CH = AFTER_PREFIX or 0.   Clobbers: AH, BX, CL, SI.
track_modifiers:
        mov     cl, al
        and     cl, ~RELEASED
        mov     si, modifiers
.find:  cmp     cx, [cs:si]
        je      .found
        add     si, 4
        cmp     si, modifiers.end
        jne     .find
        ret

.found: xor     bh, bh
        mov     bl, [cs:si + 2]
        mov     ah, [cs:si + 3]
        mov     cl, [bx]
        or      [bx], ah
        test    al, RELEASED
        jz      .pressed
        xor     [bx], ah
        jmp     .merge
.pressed:
        not     cl                              ; a lock toggles when its key goes down, not when it repeats
        and     cl, ah
        and     cl, SCROLL_LOCK | NUM_LOCK | CAPS_LOCK
        xor     [SHIFT_STATE], cl

.merge: mov     ah, [LEFT_KEYS]                 ; Ctrl and Alt count on either side
        shl     ah, 1
        shl     ah, 1
        or      ah, [RIGHT_KEYS]
        and     ah, CTRL | ALT
        and     byte [SHIFT_STATE], ~(CTRL | ALT)
        or      [SHIFT_STATE], ah
        ret

; Finds the key that a scancode types.
; In: AL = scancode, CH = AFTER_PREFIX or 0.   Out: AX = key, or 0 for none.   Clobbers: BX, CL, SI.
translate:
        cmp     al, KEYMAP_ROWS
        jae     .nothing
        xor     ah, ah
        mov     cl, 3
        mov     si, ax
        shl     si, cl
        add     si, keymap
        mov     cl, [SHIFT_STATE]
        test    ch, ch
        jnz     translate_grey
        mov     bx, ALT_COLUMN
        test    cl, ALT
        jnz     .look_up
        mov     bx, CTRL_COLUMN
        test    cl, CTRL
        jnz     .look_up

        xor     bx, bx
        test    cl, LEFT_SHIFT | RIGHT_SHIFT
        jz      .locks
        mov     bx, SHIFT_COLUMN
.locks: mov     ah, NUM_LOCK                    ; reverses Shift on the keypad, as Caps Lock does on letters
        cmp     al, SCAN_KEYPAD_7
        jb      .letter
        cmp     al, SCAN_DELETE
        jbe     .lock
.letter:
        mov     ah, CAPS_LOCK
        mov     al, [cs:si]
        sub     al, 'a'
        cmp     al, 26
        jae     .look_up
.lock:  test    cl, ah
        jz      .look_up
        xor     bx, SHIFT_COLUMN
.look_up:
        mov     ax, [cs:si + bx]
        ret
.nothing:
        xor     ax, ax
        ret

; Finishes translate for the grey keys, which share scancodes with older ones and are told apart by E0h.
; In: AL = scancode, CL = shift state, SI = its row of the keymap.   Out: AX = key, or 0 for none.
translate_grey:
        cmp     al, SCAN_ENTER
        je      .keypad
        cmp     al, SCAN_SLASH
        je      .keypad
        cmp     al, SCAN_KEYPAD_7
        jb      break_key
        mov     ah, al
        test    cl, ALT
        jnz     .alt
        mov     al, EXTENDED
        test    cl, CTRL
        jz      .done
        mov     ah, [cs:si + CTRL_COLUMN + 1]
.done:  ret
.alt:   add     ah, 50h
        xor     al, al
        ret
.keypad:
        mov     ah, EXTENDED
        mov     al, [cs:si]
        ret

; Finishes translate for the other keys with a prefix. Ctrl-Break empties the buffer, calls INT 1Bh and types a zero.
; In: AL = scancode, CL = shift state.   Out: AX = 0.
break_key:
        cmp     al, SCAN_BREAK
        jne     .done
        test    cl, CTRL
        jz      .done
        mov     ax, [KEY_TAIL]
        mov     [KEY_HEAD], ax
        or      byte [BREAK_FLAG], 80h
        int     1Bh
        xor     ax, ax
        call    store_key
.done:  xor     ax, ax
        ret

; Adds a key to the buffer.
; In: AX = key.   Out: ZF set if the buffer was full.   Clobbers: BX, SI.
store_key:
        mov     si, [KEY_TAIL]
        mov     bx, si
        call    next_slot
        cmp     bx, [KEY_HEAD]
        je      .full
        mov     [si], ax
        mov     [KEY_TAIL], bx
.full:  ret

; Removes the oldest key from the buffer.
drop_key:
        push    bx
        mov     bx, [KEY_HEAD]
        call    next_slot
        mov     [KEY_HEAD], bx
        pop     bx
        ret

; Moves BX on by one key, around the end of the buffer.
next_slot:
        add     bx, 2
        cmp     bx, [KEY_BUFFER_END]
        jb      .done
        mov     bx, [KEY_BUFFER_START]
.done:  ret

; Looks at the oldest key. Functions 00h and 01h see only what the 84-key keyboard could type.
; In: AH = function.   Out: BX = key, or ZF set if there is none.
peek_key:
        mov     bx, [KEY_HEAD]
        cmp     bx, [KEY_TAIL]
        je      .done
        mov     bx, [bx]
        test    ah, 10h
        jnz     .done
        cmp     bh, EXTENDED
        jne     .not_keypad
        mov     bh, SCAN_ENTER
        cmp     bl, '/'
        jne     .not_keypad
        mov     bh, SCAN_SLASH
.not_keypad:
        cmp     bh, LAST_OLD_KEY
        jbe     .old
        call    drop_key
        jmp     peek_key
.old:   cmp     bl, EXTENDED
        jne     .done
        test    bh, bh                          ; with no scancode it is the character E0h
        jz      .found
        xor     bl, bl
.found: cmp     ah, 10h                         ; clears ZF
.done:  ret

; INT 16h. Functions 10h to 12h are 00h to 02h for the 101-key keyboard.
keyboard_service:
        sti
        push_all bp, bx, si, ds
        use_bios_data bx
        mov     bl, ah
        and     bl, ~10h
        cli
        jz      .read
        cmp     bl, 01h
        je      .check
        cmp     bl, 02h
        je      .shifts
        cmp     ah, 05h
        je      .store
        pop_all bp, bx, si, ds
        jmp     STUB(16h)

; Waits for a key and returns it in AX.
.read:  call    peek_key
        jnz     .take
        out     TRAP_KEY_WAIT, al
        call    peek_key
        jnz     .take
        sti
        hlt
        cli
        jmp     .read
.take:  call    drop_key
        mov     ax, bx
        jmp     .done

; Returns the next key in AX and leaves it in the buffer, or sets ZF. Like the IBM BIOS, it leaves interrupts on.
.check: mov     bp, sp
        or      word [bp + 12], 200h | ZERO_FLAG ; in the flags that IRET will load
        out     TRAP_KEY_POLL, al
        call    peek_key
        jz      .done
        and     byte [bp + 12], ~ZERO_FLAG
        mov     ax, bx
        jmp     .done

; Returns the shift state in AL, and for function 12h the Ctrl, Alt and lock keys that are held in AH.
.shifts:
        mov     al, [SHIFT_STATE]
        cmp     ah, 02h
        je      .done
        mov     ah, [RIGHT_KEYS]
        and     ah, CTRL | ALT
        or      ah, [LEFT_KEYS]
        jmp     .done

; Stores the key in CX, and returns AL = 1 if the buffer was full.
.store: xchg    ax, cx
        call    store_key
        xchg    ax, cx
        mov     al, 1
        jz      .done
        mov     al, 0
.done:  pop_all bp, bx, si, ds
        iret
